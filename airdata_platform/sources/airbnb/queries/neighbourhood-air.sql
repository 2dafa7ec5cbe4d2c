-- PM per neighbourhood and month in µg/m³, beside its listings. Needs sensors too.
select
    neighbourhood, month, cast(pm2_5 as decimal(18, 1)) as pm2_5, cast(pm10 as decimal(18, 1)) as pm10,
    sensors, sensors_are_inside, mean_km, coverage, snapshot_date, listings, median_price, currency
from neighbourhood_air
where city = :city and (cast(:neighbourhood as varchar) is null or neighbourhood = :neighbourhood)
order by neighbourhood, month
