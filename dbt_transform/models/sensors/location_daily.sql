{{ config(
    materialized='incremental',
    incremental_strategy='replace_changed',
    meta={'scope': 'changed_location_days'},
) }}

{% set sizes = ['pm2_5', 'pm10'] %}

with outdoor_hours as {{ not_materialized() }} (
    {{ outdoor_hours() }}
),

flags as (
    select
        sensor_id,
        location_key,
        local_date,
        max(case when pollutant = 'pm2_5' then flag end) as pm2_5_flag,
        max(case when pollutant = 'pm10' then flag end) as pm10_flag
    from {{ ref('sensor_flag') }}
    where {{ in_scope('changed_location_days') }}
    group by sensor_id, location_key, local_date
),

-- A flagged sensor's hours have no value, unless the flag is for a local peak.
sensor_hours as {{ not_materialized() }} (
    select
        outdoor_hours.location_key,
        outdoor_hours.local_date,
        outdoor_hours.hour_utc,
        {% for size in sizes %}
            case
                when flags.{{ size }}_flag is null or flags.{{ size }}_flag = 'local_peak' then outdoor_hours.{{ size }}
            end as {{ size }},
            case when flags.{{ size }}_flag = 'local_peak' then 1 else 0 end as {{ size }}_peak,
        {% endfor %}
        case when outdoor_hours.is_lower_bound then 1 else 0 end as saturated
    from outdoor_hours
    left join flags
        on
            outdoor_hours.sensor_id = flags.sensor_id
            and outdoor_hours.location_key = flags.location_key
            and outdoor_hours.local_date = flags.local_date
),

shared_locations as (
    select location_key from outdoor_hours
    group by location_key
    having min(sensor_id) < max(sensor_id)
),

-- Two sensors at one location make one hour. Only those are grouped: all of a month's hours would take gigabytes.
hours as (
    select
        location_key,
        local_date,
        {% for size in sizes %}
            avg({{ size }}) as {{ size }},
            max({{ size }}_peak) as {{ size }}_peak,
        {% endfor %}
        max(saturated) as saturated
    from sensor_hours
    where location_key in (select shared_locations.location_key from shared_locations)
    group by location_key, local_date, hour_utc
    union all
    select
        location_key,
        local_date,
        {% for size in sizes %}
            {{ size }},
            {{ size }}_peak,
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
        {% for size in sizes %}
            case when count({{ size }}) >= 18 then {{ mean_of(size) }} end as {{ size }},
            count({{ size }}) as {{ size }}_hours,
            max({{ size }}_peak) = 1 as {{ size }}_is_local_peak,
        {% endfor %}
        max(saturated) = 1 as is_lower_bound
    from hours
    group by location_key, local_date
)

select
    *,
    {{ over_daily_limits() }}
from days
