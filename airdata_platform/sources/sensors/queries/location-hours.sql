-- One location's PM beside its climate, per UTC hour.
with here as (
    select location_key from dim_location where location_id = :location
),

both_kinds as (
    select
        location_key, is_indoor, hour_utc, local_hour, pm10, pm2_5,
        null as temperature_c, null as humidity_pct, null as pressure_hpa
    from fact_concentration
    where location_key in (select location_key from here) and cast(hour_utc as date) between :start and :end
    union all
    select
        location_key, is_indoor, hour_utc, local_hour, null, null,
        temperature_c, case when not humidity_pct_stuck then humidity_pct end, pressure_hpa
    from fact_temperature
    where location_key in (select location_key from here) and cast(hour_utc as date) between :start and :end
)

select
    hour_utc,
    local_hour,
    latitude,
    longitude,
    is_indoor,
    cast(avg(pm10) as decimal(18, 1)) as pm10,
    cast(avg(pm2_5) as decimal(18, 1)) as pm2_5,
    cast(avg(temperature_c) as decimal(18, 1)) as temperature_c,
    cast(avg(humidity_pct) as decimal(18, 1)) as humidity_pct,
    cast(avg(pressure_hpa) as decimal(18, 1)) as pressure_hpa
from both_kinds
inner join dim_location using (location_key)
group by hour_utc, local_hour, latitude, longitude, is_indoor
order by hour_utc, latitude, longitude, is_indoor
