{{ config(materialized='view', meta={'is_counted': false}) }}

{% set sightings = source('airbnb', 'listings') %}

with snapshots as (
    select
        city,
        snapshot_date,
        lag(snapshot_date) over (partition by city order by snapshot_date) as date_before
    from {{ ref('dim_snapshot') }}
),

-- Most listings are in the snapshot before, and only the rest are looked for further back. With `lag`, a query of one
-- snapshot would sort all of history.
listings as (
    select
        seen.*,
        coalesce(adjacent.snapshot_date, earlier.snapshot_date) as previous_snapshot_date,
        seen.number_of_reviews - coalesce(adjacent.number_of_reviews, earlier.number_of_reviews) as rise,
        rank() over (
            partition by seen.listing_id, seen.snapshot_date, seen.city order by earlier.snapshot_date desc
        ) as age
    from {{ ref('int_listings') }} as seen
    inner join snapshots on seen.city = snapshots.city and seen.snapshot_date = snapshots.snapshot_date
    left join {{ sightings }} as adjacent
        on
            seen.city = adjacent.city
            and seen.listing_id = adjacent.listing_id
            and snapshots.date_before = adjacent.snapshot_date
    left join {{ sightings }} as earlier
        on
            seen.city = earlier.city
            and case when adjacent.listing_id is null then seen.listing_id end = earlier.listing_id
            and seen.snapshot_date > earlier.snapshot_date
)

select
    city,
    snapshot_date,
    looks_partial,
    listing_id,
    name,
    host_id,
    host_name,
    host_is_superhost as is_superhost,
    nullif(count(host_id) over (partition by city, snapshot_date, host_id), 0) as host_listings,
    neighbourhood_group as district,
    neighbourhood,
    latitude,
    longitude,
    property_type,
    room_type,
    accommodates,
    bathrooms,
    bedrooms,
    beds,
    sound_price as price,
    published_price,
    currency,
    price_basis,
    minimum_nights,
    stay,
    availability_365,
    instant_bookable,
    license_status,
    rating,
    number_of_reviews,
    number_of_reviews_ltm,
    previous_snapshot_date,
    case when rise < 0 then 0 else rise end as reviews_since_previous
from listings
where age = 1
