{{ config(meta={'reads_only': 'boundaries'}) }}

with locations as (
    select * from {{ ref('int_locations') }}
),

-- The Inside Airbnb places that are small enough to be cities. It also covers regions and whole countries.
cities as (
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

-- The cities whose boundaries hold each location, smallest first.
enclosed as (
    select
        placed.location_key,
        cities.city,
        cities.city_name,
        row_number() over (partition by placed.location_key order by cities.height, cities.city) as size_rank
    from {{ ref('location_neighbourhood') }} as placed
    inner join cities on placed.city = cities.city
),

-- The region of most of a city's locations. Near its edge the nearest town may lie in another, which would split it.
regions as (
    select
        enclosed.city,
        locations.state,
        locations.country,
        locations.country_code,
        row_number() over (
            partition by enclosed.city
            order by count(*) desc, coalesce(locations.country_code, 'ZZ') asc, coalesce(locations.state, 'zz') asc
        ) as vote_rank
    from enclosed
    inner join locations on enclosed.location_key = locations.location_key
    where enclosed.size_rank = 1
    group by enclosed.city, locations.state, locations.country, locations.country_code
)

select
    locations.location_key,
    locations.location_id,
    locations.latitude,
    locations.longitude,
    coalesce(enclosed.city_name, locations.city) as city,
    {% for name in ['state', 'country', 'country_code'] %}
        case when enclosed.city is null then locations.{{ name }} else regions.{{ name }} end as {{ name }},
    {% endfor %}
    locations.zipcode,
    locations.timezone,
    case when enclosed.city_name is null then locations.geocoded_by else 'boundary' end as geocoded_by,
    locations.first_day,
    locations.last_day
from locations
left join enclosed on locations.location_key = enclosed.location_key and enclosed.size_rank = 1
left join regions on enclosed.city = regions.city and regions.vote_rank = 1
