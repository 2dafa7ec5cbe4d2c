{% snapshot dim_listings %}

{{ config(
    unique_key='listing_id',
    post_hook="{{ rewrite_history(ref('int_listing_versions'), 'listing_id', 'delivered_listings') }}",
) }}

-- This gives the table its columns, and the hook writes its rows.
select * from {{ ref('silver_listings') }}
where 1 = 0

{% endsnapshot %}
