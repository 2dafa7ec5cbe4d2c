{{ config(
    materialized='incremental',
    incremental_strategy='replace_changed',
    meta={'scope': 'changed_local_dates'},
) }}

{% set measures = ['pm2_5', 'pm2_5_corrected', 'pm10', 'pm10_corrected'] %}

with sensor_hours as {{ 'not materialized' if target.type in ('duckdb', 'postgres') }} (
    select
        sensor_id,
        location_key,
        local_date,
        hour_utc,
        {% for size in ['pm2_5', 'pm10'] %}
            case when is_complete and not {{ size }}_stuck then {{ size }} end as {{ size }},
            case when is_complete and not {{ size }}_stuck then {{ size }}_corrected end as {{ size }}_corrected,
        {% endfor %}
        case when is_lower_bound then 1 else 0 end as saturated
    from {{ ref('fact_concentration') }}
    where not is_indoor and local_date is not null and {{ in_scope('changed_local_dates') }}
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

days as (
    select
        location_key,
        local_date,
        {% for size in ['pm2_5', 'pm10'] %}
            case when count({{ size }}) >= 18 then {{ mean_of(size) }} end as {{ size }},
            case
                when count({{ size }}_corrected) >= 18 then {{ mean_of(size ~ '_corrected') }}
            end as {{ size }}_corrected,
            count({{ size }}) as {{ size }}_hours,
        {% endfor %}
        max(saturated) = 1 as is_lower_bound
    from hours
    group by location_key, local_date
)

select
    *,
    {{ over_limits('day') }}
from days
