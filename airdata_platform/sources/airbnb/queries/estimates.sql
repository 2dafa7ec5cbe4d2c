-- Nights and revenue of the last year by Inside Airbnb's model, per snapshot. Absurd prices are left out.
select
    city, cast(null as varchar) as neighbourhood, snapshot_date,
    listings, estimated_nights, priced_listings, price_outliers, estimated_revenue, currency, price_basis,
    looks_partial
from city_market
where city = :city and cast(:neighbourhood as varchar) is null
union all
select
    city, neighbourhood, snapshot_date,
    listings, estimated_nights, priced_listings, price_outliers, estimated_revenue, currency, price_basis,
    looks_partial
from neighbourhood_market
where city = :city and neighbourhood = :neighbourhood
order by snapshot_date
