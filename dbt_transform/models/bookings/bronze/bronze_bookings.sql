{{ config(
    materialized='incremental',
    incremental_strategy='replace_changed',
    meta={'scope': 'delivered_bookings'},
) }}

{% set columns = [
    'booking_id', 'listing_id', 'booking_date', 'nights_booked', 'booking_amount', 'cleaning_fee', 'service_fee',
    'booking_status', 'created_at', 'listing_name', 'check_in', 'check_out', 'currency', 'amount_is', 'status_key',
    'status_kind',
] %}

with delivered as (
    select * from {{ source('staging', 'bookings') }}
    where {{ in_scope('delivered_bookings') }}
)

-- Each distinct row once. `arrival` is the highest precedence with which it was delivered.
select
    {{ columns | join(', ') }},
    max(precedence) as arrival
from delivered
group by {{ columns | join(', ') }}
