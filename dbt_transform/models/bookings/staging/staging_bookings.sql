{{ config(alias='bookings') }}

select
    booking_id,
    listing_id,
    booking_date,
    nights_booked,
    booking_amount,
    cleaning_fee,
    service_fee,
    booking_status,
    created_at,
    listing_name,
    check_in,
    check_out,
    currency,
    delivery
from {{ source('staging', 'bookings') }}
