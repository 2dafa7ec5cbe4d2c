{{ config(materialized='ephemeral', tags=['airbnb']) }}

with snapshots as (
    select * from {{ ref('int_snapshot_pairs') }}
),

layers as (
    select distinct
        layer,
        city
    from {{ ref('int_city_areas') }}
),

-- Each listing once in each layer of its city. Outside every area its id is empty, so that it can be joined on.
listings as (
    select
        steps.city,
        steps.snapshot_date,
        steps.listing_id,
        steps.step,
        layers.layer,
        coalesce(placed.area_id, '') as area_id
    from {{ ref('int_listing_steps') }} as steps
    inner join layers on steps.city = layers.city
    left join {{ ref('int_listing_areas') }} as placed
        on
            layers.layer = placed.layer
            and steps.city = placed.city
            and steps.snapshot_date = placed.snapshot_date
            and steps.listing_id = placed.listing_id
            and placed.is_inside
    where steps.step not in ('left', 'moved_out')
)

-- The listings in each snapshot.
select
    listings.layer,
    listings.area_id,
    listings.city,
    listings.snapshot_date,
    listings.listing_id,
    case
        when earlier.area_id = listings.area_id then 'stayed'
        when earlier.listing_id is not null then 'moved_in'
        else listings.step
    end as step
from listings
inner join snapshots on listings.city = snapshots.city and listings.snapshot_date = snapshots.snapshot_date
left join listings as earlier
    on
        listings.layer = earlier.layer
        and listings.city = earlier.city
        and listings.listing_id = earlier.listing_id
        and snapshots.compared_with = earlier.snapshot_date

union all

-- The listings that have left their area since the snapshot that it is compared with.
select
    earlier.layer,
    earlier.area_id,
    snapshots.city,
    snapshots.snapshot_date,
    null as listing_id,
    case when later.listing_id is null then 'left' else 'moved_out' end as step
from snapshots
inner join listings as earlier on snapshots.city = earlier.city and snapshots.compared_with = earlier.snapshot_date
left join listings as later
    on
        earlier.layer = later.layer
        and earlier.city = later.city
        and earlier.listing_id = later.listing_id
        and snapshots.snapshot_date = later.snapshot_date
where later.listing_id is null or later.area_id != earlier.area_id

union all

-- A row with no step for each area of the city, so that one with no listings is measured too.
select
    areas.layer,
    areas.area_id,
    snapshots.city,
    snapshots.snapshot_date,
    null as listing_id,
    null as step
from {{ ref('int_city_areas') }} as areas
inner join snapshots on areas.city = snapshots.city
