{{ config(
    materialized='incremental',
    incremental_strategy='replace_changed',
    meta={'scope': 'delivered_bookings'},
) }}

{% set columns = [
    'booking_id', 'listing_id', 'booking_date', 'nights_booked', 'booking_amount', 'cleaning_fee', 'service_fee',
    'booking_status', 'created_at',
] %}

with delivered as (
    select * from {{ source('staging', 'bookings') }}
    where {{ in_scope('delivered_bookings') }}
)

-- Each distinct row once. `arrival` is the last place at which it was delivered.
select
    {{ columns | join(', ') }},
    max(delivery * 10000000000 + row_in_delivery) as arrival
from delivered
group by {{ columns | join(', ') }}
