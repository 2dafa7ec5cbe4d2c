{% snapshot dim_hosts %}

{{ config(
    unique_key='host_id',
    post_hook="{{ rewrite_history(ref('int_host_versions'), 'host_id', 'delivered_hosts') }}",
) }}

-- This gives the table its columns, and the hook writes its rows.
select * from {{ ref('silver_hosts') }}
where 1 = 0

{% endsnapshot %}
