-- The median price and the same-listing price index, per snapshot.
select city, cast(null as varchar) as neighbourhood, snapshot_date,
    price_basis, currency, priced_listings, median_price, price_index, price_index_since, matched_listings
from city_market
where city = :city and cast(:neighbourhood as varchar) is null
union all
select city, neighbourhood, snapshot_date,
    price_basis, currency, priced_listings, median_price, price_index, price_index_since, matched_listings
from neighbourhood_market
where city = :city and neighbourhood = :neighbourhood
order by snapshot_date
