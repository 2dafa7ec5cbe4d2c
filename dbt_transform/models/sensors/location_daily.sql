{{ config(materialized='incremental', unique_key='local_date') }}

-- Two sensors at one location make one hour.
with hours as (
    select
        location_key,
        local_date,
        {% for size in ['pm2_5', 'pm10'] %}
            avg(case when is_complete and not {{ size }}_stuck then {{ size }} end) as {{ size }},
            avg(case when is_complete and not {{ size }}_stuck then {{ size }}_corrected end) as {{ size }}_corrected,
        {% endfor %}
        max(case when is_lower_bound then 1 else 0 end) as saturated
    from {{ ref('fact_concentration') }}
    where not is_indoor and local_date is not null and {{ changed('local_date') }}
    group by location_key, local_date, hour_utc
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
