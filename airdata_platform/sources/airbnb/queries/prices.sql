-- The median price and the same-listing price index, per snapshot. Absurd prices are left out.
select
    city, cast(null as varchar) as neighbourhood, snapshot_date,
    price_basis, currency, priced_listings, price_outliers, median_price, price_index, price_index_since,
    matched_listings, looks_partial
from city_market
where city = :city and cast(:neighbourhood as varchar) is null
union all
select
    city, neighbourhood, snapshot_date,
    price_basis, currency, priced_listings, price_outliers, median_price, price_index, price_index_since,
    matched_listings, looks_partial
from neighbourhood_market
where city = :city and neighbourhood = :neighbourhood
order by snapshot_date
