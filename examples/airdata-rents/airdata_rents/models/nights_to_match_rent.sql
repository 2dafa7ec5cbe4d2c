select
    markets.city,
    markets.snapshot_date,
    rents.median_rent / nullif(markets.median_price, 0) as nights
from {{ ref('city_market') }} as markets
inner join {{ ref('city_rent') }} as rents
    on markets.city = rents.city and extract(year from markets.snapshot_date) = rents.year
