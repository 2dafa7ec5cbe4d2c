{% snapshot dim_bookings %}

{{ config(
    unique_key='booking_id',
    post_hook="{{ rewrite_history(ref('int_booking_versions'), 'booking_id', 'delivered_bookings') }}",
) }}

-- This gives the table its columns, and the hook writes its rows.
select * from {{ ref('silver_bookings') }}
where 1 = 0

{% endsnapshot %}
