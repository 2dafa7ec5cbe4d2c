{% snapshot dim_listings %}

{{ config(
    unique_key='listing_id',
    post_hook="{{ rewrite_history(ref('int_listing_versions'), 'listing_id', 'delivered_listings') }}",
) }}

select * from {{ ref('silver_listings') }}
where {{ in_snapshot_scope('delivered_listings') }}

{% endsnapshot %}
