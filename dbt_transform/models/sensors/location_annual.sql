select
    location_key,
    year,
    pm2_5_of_days_held,
    pm2_5_days,
    pm2_5_days_over_who,
    pm2_5_days_over_eu_2030,
    pm10_of_days_held,
    pm10_days,
    pm10_days_over_who,
    pm10_days_over_eu,
    pm10_days_over_eu_2030,
    days_in_year,
    pm2_5,
    pm10,
    pm2_5_over_who,
    pm2_5_over_eu,
    pm2_5_over_eu_2030,
    pm10_over_who,
    pm10_over_eu,
    pm10_over_eu_2030
from {{ ref('int_annual_means') }}
where location_key is not null
