{{ config(materialized='view') }}

select
    sensor_id,
    location_key,
    time_id,
    hour_utc,
    local_date,
    is_indoor,
    pm10,
    pm2_5,
    pm1,
    readings,
    pm10_readings,
    pm2_5_readings,
    pm1_readings,
    expected_readings,
    is_complete,
    pm10_saturated,
    pm2_5_saturated,
    pm10_saturated + pm2_5_saturated > 0 as is_lower_bound,
    pm10_stuck,
    pm2_5_stuck,
    {{ dry('pm10', 'humidity_pct') }} as pm10_corrected,
    {{ dry('pm2_5', 'humidity_pct') }} as pm2_5_corrected,
    {{ aqi([1, 2, 3, 4, 5, 6]) }} as aqi_level,
    {{ aqi(["'good'", "'fair'", "'moderate'", "'poor'", "'very poor'", "'extremely poor'"]) }} as aqi_band
from {{ source('sensors', 'concentration') }}
where is_comparable
