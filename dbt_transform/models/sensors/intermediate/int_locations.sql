with positions as (
    select * from {{ ref('int_positions') }}
),

staged as (
    select * from {{ source('sensors', 'locations') }}
),

-- A location's names are the latest from Nominatim at any of its positions, or else those of its first position.
ranked as (
    select
        location_key,
        position_key,
        coalesce(last_nominatim_day, last_day) as named_on,
        min(first_day) over (partition by location_key) as first_day,
        max(last_day) over (partition by location_key) as last_day,
        row_number() over (
            partition by location_key
            order by last_nominatim_day desc nulls last, positions.first_day asc, position_key asc
        ) as preference
    from positions
)

select
    ranked.location_key,
    founders.location_id,
    founders.latitude,
    founders.longitude,
    staged.city,
    staged.state,
    staged.country,
    staged.country_code,
    staged.zipcode,
    staged.timezone,
    staged.geocoded_by,
    ranked.first_day,
    ranked.last_day
from ranked
inner join positions as founders on ranked.location_key = founders.position_key
inner join staged on ranked.position_key = staged.location_key and ranked.named_on = staged.day
where ranked.preference = 1
