{{ config(materialized='view', meta={'rows_of': 'sensors_climate'}) }}

select
    sensor_id,
    location_key,
    time_id,
    hour_utc,
    local_date,
    is_indoor,
    temperature_c,
    humidity_pct,
    pressure_hpa,
    readings,
    temperature_c_readings,
    humidity_pct_readings,
    pressure_hpa_readings,
    expected_readings,
    is_complete,
    humidity_pct_stuck
from {{ source('sensors', 'climate') }}
