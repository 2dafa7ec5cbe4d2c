{{ config(
    materialized='incremental',
    incremental_strategy='replace_changed',
    meta={'scope': 'changed_local_dates'},
) }}

{% set measures = ['pm2_5', 'pm2_5_corrected', 'pm10', 'pm10_corrected'] %}

-- Hours that are not known to be indoors. Those that are incomplete or stuck have no value.
with sensor_hours as {{ not_materialized() }} (
    select
        sensor_id,
        location_key,
        local_date,
        hour_utc,
        case when is_complete and not pm2_5_stuck then pm2_5 end as pm2_5,
        case when is_complete and not pm2_5_stuck then pm2_5_corrected end as pm2_5_corrected,
        case when is_complete and not pm10_stuck then pm10 end as pm10,
        case when is_complete and not pm10_stuck then pm10_corrected end as pm10_corrected,
        case when is_lower_bound then 1 else 0 end as saturated
    from {{ ref('fact_concentration') }}
    where not coalesce(is_indoor, false) and local_date is not null and {{ in_scope('changed_local_dates') }}
),

shared_locations as (
    select location_key from sensor_hours
    group by location_key
    having min(sensor_id) < max(sensor_id)
),

-- Two sensors at one location make one hour. Only those are grouped: all of a month's hours would take gigabytes.
hours as (
    select
        location_key,
        local_date,
        {% for measure in measures %}
            avg({{ measure }}) as {{ measure }},
        {% endfor %}
        max(saturated) as saturated
    from sensor_hours
    where location_key in (select shared_locations.location_key from shared_locations)
    group by location_key, local_date, hour_utc
    union all
    select
        location_key,
        local_date,
        {% for measure in measures %}
            {{ measure }},
        {% endfor %}
        saturated
    from sensor_hours
    where location_key not in (select shared_locations.location_key from shared_locations)
),

-- A day has a mean only if 18 of its hours have one.
days as (
    select
        location_key,
        local_date,
        case when count(pm2_5) >= 18 then {{ mean_of('pm2_5') }} end as pm2_5,
        case when count(pm2_5_corrected) >= 18 then {{ mean_of('pm2_5_corrected') }} end as pm2_5_corrected,
        count(pm2_5) as pm2_5_hours,
        case when count(pm10) >= 18 then {{ mean_of('pm10') }} end as pm10,
        case when count(pm10_corrected) >= 18 then {{ mean_of('pm10_corrected') }} end as pm10_corrected,
        count(pm10) as pm10_hours,
        max(saturated) = 1 as is_lower_bound
    from hours
    group by location_key, local_date
)

select
    *,
    {{ over_daily_limits() }}
from days
