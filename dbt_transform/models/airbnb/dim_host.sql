with hosts as (
    select
        host_id,
        host_name,
        host_since,
        host_is_superhost,
        host_response_rate_pct,
        host_acceptance_rate_pct,
        last_seen,
        sum(listings) over (partition by host_id) as listings,
        min(first_seen) over (partition by host_id) as first_seen,
        row_number() over (partition by host_id order by last_seen desc, city asc) as age
    from {{ ref('int_city_hosts') }}
)

select
    host_id,
    host_name,
    host_since,
    host_is_superhost,
    host_response_rate_pct,
    host_acceptance_rate_pct,
    cast(listings as bigint) as listings,
    first_seen,
    last_seen
from hosts
where age = 1
