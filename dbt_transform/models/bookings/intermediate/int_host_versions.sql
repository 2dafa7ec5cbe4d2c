with versions as (
    select * from {{ ref('bronze_hosts') }}
)

select
    versions.host_id,
    replace(versions.host_name, ' ', '_') as host_name,
    versions.host_name as original_host_name,
    versions.host_since,
    versions.is_superhost,
    versions.response_rate,
    case
        when versions.response_rate > 95 then 'VERY GOOD'
        when versions.response_rate > 80 then 'GOOD'
        when versions.response_rate > 60 then 'FAIR'
        when versions.response_rate <= 60 then 'POOR'
    end as response_rate_quality,
    versions.created_at,
    versions.arrival
from versions
