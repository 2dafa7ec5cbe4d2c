with location_days as (
    select * from {{ ref('location_daily') }}
),

locations as (
    select * from {{ ref('dim_location') }}
    where city is not null
),

days as (
    select
        locations.city,
        locations.state,
        locations.country_code,
        location_days.local_date,
        {{ mean_of('location_days.pm2_5') }} as pm2_5,
        {{ mean_of('location_days.pm2_5_corrected') }} as pm2_5_corrected,
        count(location_days.pm2_5) as pm2_5_locations,
        {{ mean_of('location_days.pm10') }} as pm10,
        {{ mean_of('location_days.pm10_corrected') }} as pm10_corrected,
        count(location_days.pm10) as pm10_locations,
        count(*) as locations_reporting
    from location_days
    inner join locations on location_days.location_key = locations.location_key
    group by locations.city, locations.state, locations.country_code, location_days.local_date
)

select
    *,
    {{ over_daily_limits() }}
from days
