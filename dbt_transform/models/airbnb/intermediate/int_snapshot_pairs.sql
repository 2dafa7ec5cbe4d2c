{{ config(materialized='ephemeral') }}

{% set before = 'over (partition by city order by snapshot_date rows between unbounded preceding and 1 preceding)' %}

select
    city,
    snapshot_date,
    looks_partial,
    currency,
    price_basis,
    short_term_nights,
    requires_license,
    case
        when not looks_partial then max(case when not looks_partial then snapshot_date end) {{ before }}
    end as compared_with,
    max(case when price_basis != 'absent' then snapshot_date end) {{ before }} as priced_before
from {{ ref('dim_snapshot') }}
