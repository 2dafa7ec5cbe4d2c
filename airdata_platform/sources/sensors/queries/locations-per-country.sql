-- Sensor locations per country.
select country, country_code, count(*) as locations
from dim_location
group by country, country_code
order by locations desc, country
