{{ config(
    materialized='incremental',
    incremental_strategy='replace_changed',
    meta={'scope': 'delivered_hosts'},
) }}

with versions as (
    select * from {{ ref('int_host_versions') }}
    where {{ in_scope('delivered_hosts') }}
),

-- The newest version comes first. Of two with the same created_at, the one delivered later does.
ranked as (
    select
        *,
        row_number() over (partition by host_id order by created_at desc, arrival desc) as age
    from versions
)

select
    host_id,
    host_name,
    original_host_name,
    host_since,
    is_superhost,
    response_rate,
    response_rate_quality,
    created_at
from ranked
where age = 1
