-- What the licence fields say, per snapshot. unlicensed_short_term needs the city's own rules.
select
    city, cast(null as varchar) as neighbourhood, snapshot_date,
    license_blank, license_no_number, license_exempt, license_pending, license_given, license_shared,
    unlicensed_short_term, looks_partial
from city_market
where city = :city and cast(:neighbourhood as varchar) is null
union all
select
    city, neighbourhood, snapshot_date,
    license_blank, license_no_number, license_exempt, license_pending, license_given, license_shared,
    unlicensed_short_term, looks_partial
from neighbourhood_market
where city = :city and neighbourhood = :neighbourhood
order by snapshot_date
