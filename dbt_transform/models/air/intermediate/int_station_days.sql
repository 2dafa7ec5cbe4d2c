{{ config(
    materialized='incremental',
    incremental_strategy='replace_changed',
    meta={'scope': 'changed_station_days', 'any_source': ['sensors', 'monitors']},
) }}

{% set keys = 'location_key, monitor_id, pollutant, basis, local_date' %}
{% set is_changed = changed_days_by_basis() %}

with station_hours as {{ not_materialized() }} (
    {% for basis in ['raw', 'official'] %}
        select * from {{ ref('fact_station_hour') }}
        where basis = '{{ basis }}' and ({{ is_changed[basis] if keeps_rows() else '1 = 1' }})
        {{ 'union all' if not loop.last }}
    {% endfor %}
),

calibrated as (
    {% if is_built('int_sensor_lots') %}
        {{ calibrated_lots('(' ~ is_changed.calibrated ~ ')' if keeps_rows() else '1 = 1') }}
    {% else %}
        {{ no_rows({
            'location_key': 'bigint', 'local_date': 'date', 'pollutant': 'varchar(5)', 'hour_utc': 'timestamp',
            'hours': 'bigint', 'mean': 'double precision', 'why_null': 'varchar(40)',
        }) }}
    {% endif %}
),

-- A row is one hour, or several hours of one day that have no `hour_utc` and are calibrated together.
lots as {{ not_materialized() }} (
    select
        {{ keys }},
        hour_utc,
        1 as hours,
        mean,
        why_null,
        case when counts_for_city then 0 else 1 end as left_out,
        case when is_lower_bound then 1 else 0 end as cut_off
    from station_hours
    union all
    select
        location_key,
        cast(null as varchar) as monitor_id,
        pollutant,
        cast('calibrated' as varchar(10)) as basis,
        local_date,
        hour_utc,
        hours,
        case when why_null is null then mean end as mean,
        why_null,
        0 as left_out,
        case when {{ is_cut_off('why_null') }} then 1 else 0 end as cut_off
    from calibrated
),

shared_locations as (
    {% if is_built('int_sensor_days') %}
        select location_key from {{ ref('int_sensor_days') }}
        group by location_key
        having min(sensor_id) < max(sensor_id)
    {% else %}
        {{ no_rows({'location_key': 'bigint'}) }}
    {% endif %}
),

-- Two sensors at one location make one hour. Only those are grouped: all of a month's hours would take gigabytes.
{% set is_shared -%}
    basis != 'official' and hour_utc is not null
    and location_key in (select shared_locations.location_key from shared_locations)
{%- endset %}
merged as (
    select
        {{ keys }},
        1 as hours,
        avg(mean) as mean,
        min(case when mean is null then why_null end) as why_null,
        max(left_out) as left_out,
        max(cut_off) as cut_off
    from lots
    where {{ is_shared }}
    group by {{ keys }}, hour_utc
    union all
    select
        {{ keys }},
        hours,
        mean,
        why_null,
        left_out,
        cut_off
    from lots
    where not ({{ is_shared }})
),

-- A calibration gives no value to an hour that is too high for it, and a mean without that hour would be too low.
{% set hours_held = 'sum(case when merged.mean is null then 0 else merged.hours end)' %}
days as (
    select
        {{ keys }},
        cast({{ rounded('sum(merged.mean * merged.hours) / nullif(' ~ hours_held ~ ', 0)', 4) }} as double precision)
            as mean,
        cast({{ hours_held }} as bigint) as hours,
        case when basis != 'calibrated' then max(merged.mean) end as highest_hour,
        basis = 'raw' and max(left_out) = 1 as is_local_peak,
        max(cut_off) = 1 as is_lower_bound,
        coalesce(
            min(case when basis = 'calibrated' and cut_off = 1 then why_null end),
            case
                when not {{ is_enough(hours_held, 24) }}
                    then coalesce(min(nullif(why_null, 'incomplete')), 'incomplete')
            end
        ) as why_null
    from merged
    group by {{ keys }}
),

ozone as (
    {% if is_built('fact_monitor_hour') %}
        {{ highest_8_hours("station_hours where basis = 'official' and pollutant = 'o3'") }}
    {% else %}
        {{ no_rows({'monitor_id': 'varchar', 'local_date': 'date', 'highest_8_hours': 'double precision'}) }}
    {% endif %}
)

select
    cast(case when days.monitor_id is null then 'location' else 'monitor' end as varchar(10)) as place_kind,
    coalesce(days.monitor_id, cast(days.location_key as varchar)) as place_id,
    days.location_key,
    days.monitor_id,
    days.pollutant,
    days.basis,
    days.local_date,
    case when days.why_null is null then days.mean end as mean,
    cast(days.why_null as varchar(40)) as why_null,
    days.hours,
    days.mean as mean_of_hours_held,
    {{ to_places('days.highest_hour', 4) }} as highest_hour,
    ozone.highest_8_hours,
    days.is_local_peak,
    days.is_lower_bound
from days
left join ozone
    on
        case when days.pollutant = 'o3' then days.monitor_id end = ozone.monitor_id
        and days.local_date = ozone.local_date
