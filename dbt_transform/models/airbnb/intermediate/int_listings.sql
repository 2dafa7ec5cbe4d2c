{{ config(materialized='ephemeral') }}

select
    listings.*,
    snapshots.currency,
    snapshots.price_basis,
    snapshots.is_newest,
    snapshots.stay_nights
from {{ source('airbnb', 'listings') }} as listings
inner join {{ ref('int_snapshots') }} as snapshots
    on listings.city = snapshots.city and listings.snapshot_date = snapshots.snapshot_date
