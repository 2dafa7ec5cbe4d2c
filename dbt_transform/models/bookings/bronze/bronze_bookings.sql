{{ config(unique_key='booking_id') }}

{{ distinct_versions('bookings') }}
