{{ config(materialized='ephemeral') }}

with listings as (
    select * from {{ source('airbnb', 'listings') }}
),

snapshots as (
    select * from {{ ref('dim_snapshot') }}
),

price_checks as (
    select * from {{ ref('int_price_checks') }}
)

select
    listings.*,
    snapshots.currency,
    snapshots.price_basis,
    snapshots.looks_partial,
    snapshots.is_current,
    snapshots.stay_nights,
    price_checks.price_is_outlier
from listings
inner join snapshots
    on listings.city = snapshots.city and listings.snapshot_date = snapshots.snapshot_date
inner join price_checks
    on
        listings.city = price_checks.city
        and listings.snapshot_date = price_checks.snapshot_date
        and listings.listing_id = price_checks.listing_id
