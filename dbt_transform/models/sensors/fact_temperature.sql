{{ config(materialized='view', meta={'rows_of': 'sensors_climate'}) }}

with hours as (
    select
        staged.*,
        coalesce(staged.is_indoor, unmarked.is_indoor) as is_indoor_by_any_file
    from {{ source('sensors', 'climate') }} as staged
    left join {{ ref('int_unmarked_days') }} as unmarked
        on staged.sensor_id = unmarked.sensor_id and cast(staged.hour_utc as date) = unmarked.day
)

select
    sensor_id,
    location_key,
    time_id,
    hour_utc,
    local_date,
    is_indoor_by_any_file as is_indoor,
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
from hours
