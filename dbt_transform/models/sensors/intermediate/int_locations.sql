with locations as (
    select * from {{ source('sensors', 'locations') }}
),

seen as (
    select
        location_key,
        min(day) as first_day,
        max(day) as last_day,
        coalesce(max(case when geocoded_by = 'nominatim' then day end), max(day)) as best_day
    from locations
    group by location_key
)

select
    locations.location_key,
    locations.location_id,
    locations.latitude,
    locations.longitude,
    locations.city,
    locations.state,
    locations.country,
    locations.country_code,
    locations.zipcode,
    locations.timezone,
    locations.geocoded_by,
    seen.first_day,
    seen.last_day
from seen
inner join locations on seen.location_key = locations.location_key and seen.best_day = locations.day
