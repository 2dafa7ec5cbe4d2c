-- Listings that arrived, left and returned, per snapshot.
select
    city, cast(null as varchar) as neighbourhood, snapshot_date,
    listings, compared_with, listings_before, listings_arrived, listings_left, listings_returned, looks_partial
from city_market
where city = :city and cast(:neighbourhood as varchar) is null
union all
select
    city, neighbourhood, snapshot_date,
    listings, compared_with, listings_before, listings_arrived, listings_left, listings_returned, looks_partial
from neighbourhood_market
where city = :city and neighbourhood = :neighbourhood
order by snapshot_date
