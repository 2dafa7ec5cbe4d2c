{{ config(materialized='view') }}

with hours as (
    select
        staged.*,
        coalesce(staged.is_indoor, unmarked.is_indoor) as is_indoor_by_any_file
    from {{ source('sensors', 'concentration') }} as staged
    left join {{ ref('int_unmarked_days') }} as unmarked
        on staged.sensor_id = unmarked.sensor_id and cast(staged.hour_utc as date) = unmarked.day
    where staged.is_comparable
),

-- Particles swell with humidity by the factor 1 + k * RH / (100 - RH): κ-Köhler growth (Crilley 2018), where k is
-- κ = 0.4 over a density of 1.65. Humidity is capped at 95%, at which the ratio is 19.
{% set k = 0.4 / 1.65 %}
with_growth as (
    select
        *,
        case
            when humidity_pct > 95 then 1 + cast({{ k }} as double precision) * 19
            else 1 + cast({{ k }} as double precision) * humidity_pct / (100 - humidity_pct)
        end as growth
    from hours
),

-- The European Air Quality Index of 2024. The worse of the two sizes decides.
with_index as (
    select
        *,
        case
            when pm2_5 is null and pm10 is null then null
            when coalesce(pm2_5, 0) <= 5 and coalesce(pm10, 0) <= 15 then 1
            when coalesce(pm2_5, 0) <= 15 and coalesce(pm10, 0) <= 45 then 2
            when coalesce(pm2_5, 0) <= 50 and coalesce(pm10, 0) <= 120 then 3
            when coalesce(pm2_5, 0) <= 90 and coalesce(pm10, 0) <= 195 then 4
            when coalesce(pm2_5, 0) <= 140 and coalesce(pm10, 0) <= 270 then 5
            else 6
        end as aqi_level
    from with_growth
)

select
    sensor_id,
    location_key,
    time_id,
    hour_utc,
    local_date,
    is_indoor_by_any_file as is_indoor,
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
    pm10 / growth as pm10_corrected,
    pm2_5 / growth as pm2_5_corrected,
    aqi_level,
    case aqi_level
        when 1 then 'good'
        when 2 then 'fair'
        when 3 then 'moderate'
        when 4 then 'poor'
        when 5 then 'very poor'
        when 6 then 'extremely poor'
    end as aqi_band
from with_index
