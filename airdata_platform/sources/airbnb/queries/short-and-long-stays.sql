-- Short against long minimum stays, per snapshot. short_term needs the city's own threshold.
select
    city, cast(null as varchar) as neighbourhood, snapshot_date,
    minimum_1_to_6_nights, minimum_7_to_27_nights, minimum_28_to_29_nights, minimum_30_nights_or_more,
    short_term, looks_partial
from city_market
where city = :city and cast(:neighbourhood as varchar) is null
union all
select
    city, neighbourhood, snapshot_date,
    minimum_1_to_6_nights, minimum_7_to_27_nights, minimum_28_to_29_nights, minimum_30_nights_or_more,
    short_term, looks_partial
from neighbourhood_market
where city = :city and neighbourhood = :neighbourhood
order by snapshot_date
