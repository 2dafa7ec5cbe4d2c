{% snapshot dim_bookings %}

{{ config(
    unique_key='booking_id',
    post_hook="{{ rewrite_history(ref('int_booking_versions'), 'booking_id', 'delivered_bookings') }}",
) }}

select * from {{ ref('silver_bookings') }}
where {{ in_snapshot_scope('delivered_bookings') }}

{% endsnapshot %}
