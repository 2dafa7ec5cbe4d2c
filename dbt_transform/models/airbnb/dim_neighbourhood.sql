{{ config(
    materialized='incremental',
    incremental_strategy='replace_changed',
    meta={'scope': 'changed_cities'},
) }}

with delivered as (
    select * from {{ source('airbnb', 'neighbourhoods') }}
    where {{ in_scope('changed_cities') }}
),

mentions as (
    select
        city,
        neighbourhood,
        neighbourhood_group,
        snapshot_date
    from delivered
    union
    select
        city,
        neighbourhood,
        neighbourhood_group,
        last_seen as snapshot_date
    from {{ ref('int_listing_sightings') }}
    where neighbourhood is not null and {{ in_scope('changed_cities') }}
),

-- Each neighbourhood's mentions, with the latest that names a group first.
named as (
    select
        city,
        neighbourhood,
        neighbourhood_group,
        row_number() over (
            partition by city, neighbourhood
            order by
                case when neighbourhood_group is null then 1 else 0 end asc, snapshot_date desc, neighbourhood_group asc
        ) as age
    from mentions
),

-- The latest snapshot with its boundary.
drawn as (
    select
        city,
        neighbourhood,
        max(snapshot_date) as snapshot_date
    from delivered
    where has_boundary
    group by city, neighbourhood
)

select
    named.city,
    named.neighbourhood,
    named.neighbourhood_group,
    delivered.boundary,
    drawn.snapshot_date as boundary_date
from named
left join drawn on named.city = drawn.city and named.neighbourhood = drawn.neighbourhood
left join delivered
    on
        drawn.city = delivered.city
        and drawn.neighbourhood = delivered.neighbourhood
        and drawn.snapshot_date = delivered.snapshot_date
where named.age = 1
