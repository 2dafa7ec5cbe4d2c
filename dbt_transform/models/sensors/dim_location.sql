-- Inside Airbnb also covers regions and whole countries, and those are nobody's city.
with cities as (
    select
        snapshots.city,
        max(snapshots.city_name) as city_name,
        max(shapes.north) - min(shapes.south) as height
    from {{ source('airbnb', 'neighbourhoods') }} as shapes
    inner join {{ source('airbnb', 'snapshots') }} as snapshots
        on shapes.city = snapshots.city and shapes.snapshot_date = snapshots.snapshot_date
    where shapes.has_boundary
    group by snapshots.city
    having max(shapes.north) - min(shapes.south) < 0.6 and max(shapes.east) - min(shapes.west) < 1
),

enclosed as (
    select
        placed.location_key,
        cities.city_name,
        row_number() over (partition by placed.location_key order by cities.height, cities.city) as size_rank
    from {{ ref('location_neighbourhood') }} as placed
    inner join cities on placed.city = cities.city
)

select
    locations.location_key,
    locations.location_id,
    locations.latitude,
    locations.longitude,
    coalesce(enclosed.city_name, locations.city) as city,
    locations.state,
    locations.country,
    locations.country_code,
    locations.zipcode,
    locations.timezone,
    case when enclosed.city_name is null then locations.geocoded_by else 'boundary' end as geocoded_by,
    locations.first_day,
    locations.last_day
from {{ ref('int_locations') }} as locations
left join enclosed on locations.location_key = enclosed.location_key and enclosed.size_rank = 1
