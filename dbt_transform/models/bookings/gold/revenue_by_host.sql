{{ config(materialized='view') }}

with measured as (
    select
        host_id,
        {{ revenue_measures() }}
    from {{ ref('fact') }}
    group by host_id
)

select
    measured.*,
    hosts.original_host_name
from measured
left join {{ ref('silver_hosts') }} as hosts on measured.host_id = hosts.host_id
