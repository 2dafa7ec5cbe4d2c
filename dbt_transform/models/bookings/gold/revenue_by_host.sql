{{ config(materialized='view', meta={'is_counted': false}) }}

with hosts as (
    select * from {{ ref('silver_hosts') }}
),

measured as (
    select
        host_id,
        currency,
        {{ revenue_measures() }}
    from {{ ref('fact') }}
    group by host_id, currency
)

select
    measured.*,
    hosts.original_host_name
from measured
left join hosts on measured.host_id = hosts.host_id
