{{ config(materialized='view') }}

{% set daily_rate -%}
    cast(sum(case when nights > 0 then revenue end) as double precision)
    / sum(case when nights > 0 and revenue is not null then nights end)
{%- endset %}

with measured as (
    select
        month,
        currency,
        count(*) as stays,
        sum(nights) as all_nights,
        sum(revenue) as all_revenue,
        {{ rounded(daily_rate) }} as average_daily_rate
    from {{ ref('int_stay_months') }}
    group by month, currency
)

select
    month,
    currency,
    stays,
    cast(all_nights as bigint) as nights,
    cast(all_revenue as decimal(38, 2)) as revenue,
    average_daily_rate
from measured
