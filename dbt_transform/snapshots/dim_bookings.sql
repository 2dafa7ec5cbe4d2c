{% snapshot dim_bookings %}

{{ config(unique_key='booking_id', post_hook="{{ rewrite_history('bookings', ref('bronze_bookings')) }}") }}

-- depends_on: {{ ref('bronze_bookings') }}
select * from {{ ref('silver_bookings') }}
where {{ in_snapshot_scope('delivered_bookings') }}

{% endsnapshot %}
