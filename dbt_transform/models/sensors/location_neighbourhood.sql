with drawn as (
    select
        partition_id,
        city,
        snapshot_date,
        neighbourhood,
        west,
        south,
        east,
        north,
        row_number() over (partition by city, neighbourhood order by snapshot_date desc) as age
    from {{ source('airbnb', 'neighbourhoods') }}
    where has_boundary
),

candidates as (
    select
        drawn.partition_id,
        drawn.city,
        drawn.snapshot_date,
        drawn.neighbourhood,
        locations.location_key,
        locations.latitude,
        locations.longitude
    from drawn
    inner join {{ ref('int_locations') }} as locations
        on
            locations.latitude between drawn.south and drawn.north
            and locations.longitude between drawn.west and drawn.east
    where drawn.age = 1
),

-- A point is inside if a ray from it to the east crosses the boundary an odd number of times.
inside as (
    select
        candidates.location_key,
        candidates.city,
        candidates.neighbourhood
    from candidates
    inner join {{ source('airbnb', 'boundary_edges') }} as edges
        on
            candidates.partition_id = edges.partition_id
            and candidates.snapshot_date = edges.snapshot_date
            and candidates.neighbourhood = edges.neighbourhood
            and candidates.latitude >= edges.from_latitude
            and candidates.latitude < edges.to_latitude
    where
        (candidates.longitude - edges.from_longitude) * (edges.to_latitude - edges.from_latitude)
        < (edges.to_longitude - edges.from_longitude) * (candidates.latitude - edges.from_latitude)
    group by candidates.location_key, candidates.city, candidates.neighbourhood
    having mod(count(*), 2) = 1
)

select
    location_key,
    city,
    min(neighbourhood) as neighbourhood
from inside
group by location_key, city
