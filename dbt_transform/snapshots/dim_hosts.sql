{% snapshot dim_hosts %}

{{ config(
    unique_key='host_id',
    post_hook="{{ rewrite_history(ref('int_host_versions'), 'host_id', 'delivered_hosts') }}",
) }}

select * from {{ ref('silver_hosts') }}
where {{ in_snapshot_scope('delivered_hosts') }}

{% endsnapshot %}
