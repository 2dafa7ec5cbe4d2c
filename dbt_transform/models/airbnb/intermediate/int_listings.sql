{{ config(materialized='ephemeral') }}

with listings as (
    select * from {{ source('airbnb', 'listings') }}
),

snapshots as (
    select * from {{ ref('int_snapshots') }}
)

select
    listings.*,
    snapshots.currency,
    snapshots.price_basis,
    snapshots.is_newest,
    snapshots.stay_nights
from listings
inner join snapshots
    on listings.city = snapshots.city and listings.snapshot_date = snapshots.snapshot_date
