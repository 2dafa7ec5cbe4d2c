{{ config(materialized='view') }}

select
    city,
    snapshot_date,
    listing_id,
    date_time,
    available,
    price,
    constant_price,
    currency,
    minimum_nights,
    maximum_nights
from {{ ref('int_calendar') }}
