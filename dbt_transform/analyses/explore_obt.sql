-- Which kinds of listing earn, and which are cancelled.
select
    property_type,
    price_per_night_tag,
    currency,
    {{ revenue_measures() }}
from {{ ref('obt') }}
group by property_type, price_per_night_tag, currency
order by currency, revenue desc
