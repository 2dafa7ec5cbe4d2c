{{ config(unique_key='booking_id') }}

{{ newest_versions('bookings', ref('bronze_bookings')) }}
