{{ config(materialized='view', meta={'is_counted': false}) }}

select
    cast(date_trunc('month', booking_date) as date) as month,
    currency,
    {{ revenue_measures() }}
from {{ ref('bookings') }}
group by cast(date_trunc('month', booking_date) as date), currency
