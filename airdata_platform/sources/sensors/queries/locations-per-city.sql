-- Sensor locations per city.
select city, state, country_code, count(*) as locations
from dim_location
where (cast(:country as varchar) is null or country_code = :country)
group by city, state, country_code
order by locations desc, city, state, country_code
