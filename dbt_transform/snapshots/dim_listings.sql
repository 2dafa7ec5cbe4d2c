{% snapshot dim_listings %}

{{ config(unique_key='listing_id', post_hook="{{ rewrite_history('listings', ref('bronze_listings')) }}") }}

-- depends_on: {{ ref('bronze_listings') }}
select * from {{ ref('silver_listings') }}
where {{ in_snapshot_scope('delivered_listings') }}

{% endsnapshot %}
