{{ config(materialized='ephemeral') }}

select distinct
    host_id,
    host_name,
    original_host_name,
    host_since,
    is_superhost,
    response_rate_quality
from {{ ref('obt') }}
where host_created_at is not null
