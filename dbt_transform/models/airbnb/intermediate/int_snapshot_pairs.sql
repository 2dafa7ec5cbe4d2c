{{ config(materialized='ephemeral') }}

select
    city,
    snapshot_date,
    looks_partial,
    currency,
    price_basis,
    short_term_nights,
    short_let_under_nights,
    requires_license,
    -- The complete snapshot before this one, from which arrivals and departures are counted.
    case
        when not looks_partial then max(case when not looks_partial then snapshot_date end) over (
            partition by city order by snapshot_date rows between unbounded preceding and 1 preceding
        )
    end as compared_with,
    -- The last earlier snapshot with prices, to which the price index links this one.
    max(case when price_basis != 'absent' then snapshot_date end) over (
        partition by city order by snapshot_date rows between unbounded preceding and 1 preceding
    ) as priced_before
from {{ ref('dim_snapshot') }}
