-- A city's outdoor PM per local day, in µg/m³.
select
    city,
    state,
    country_code,
    local_date,
    cast(pm2_5 as decimal(18, 1)) as pm2_5,
    cast(pm10 as decimal(18, 1)) as pm10,
    pm2_5_locations as locations,
    pm2_5_over_who,
    pm10_over_who
from city_daily
where city = :city and local_date between :start and :end and (cast(:country as varchar) is null or country_code = :country)
order by country_code, state, local_date
