{% snapshot dim_hosts %}

{{ config(unique_key='host_id', post_hook="{{ rewrite_history('hosts', ref('bronze_hosts')) }}") }}

-- depends_on: {{ ref('bronze_hosts') }}
select * from {{ ref('silver_hosts') }}
where {{ in_snapshot_scope('delivered_hosts') }}

{% endsnapshot %}
