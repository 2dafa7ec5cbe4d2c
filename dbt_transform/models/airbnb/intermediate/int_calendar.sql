{{ config(materialized='ephemeral') }}

select
    snapshots.city,
    nights.snapshot_date,
    nights.listing_id,
    nights.date_time,
    nights.available,
    -- A price that is the same on every night goes to constant_price, so that nobody compares weekdays by it.
    case
        when snapshots.calendar_prices = 'nightly' and nights.published_price > 0 then nights.published_price
    end as price,
    case
        when snapshots.calendar_prices = 'constant' and nights.published_price > 0 then nights.published_price
    end as constant_price,
    snapshots.currency,
    nights.minimum_nights,
    nights.maximum_nights,
    snapshots.is_newest
from {{ source('airbnb', 'calendar') }} as nights
inner join {{ ref('int_dated_snapshots') }} as snapshots
    on nights.partition_id = snapshots.partition_id and nights.snapshot_date = snapshots.snapshot_date
