{{ config(materialized='view', meta={'is_counted': false}) }}

with weeks as (
    {% for name, exponent in exponents().items() %}
        select
            weeks.sensor_id,
            weeks.location_key,
            weeks.pollutant,
            cast(floor({{ days_between("'1900-01-01'", 'weeks.day') }} / 7.0 + 0.01) as bigint) as week_number,
            weeks.has_humidity,
            cast({{ exponent }} as double precision) as exponent,
            weeks.monitor_id,
            sensors.pair_hours,
            weeks.hours,
            {% for term in ['x', 'z', 'xx', 'xz', 'zz', 'xy', 'zy'] %}
                weeks.{{ name }}_{{ term }} as sum_{{ term }},
            {% endfor %}
            weeks.sum_y,
            weeks.sum_yy,
            weeks.line_x - weeks.sum_y as raw_error,
            weeks.line_xx - 2 * weeks.line_xy + weeks.sum_yy as raw_squared_error,
            weeks.baseline_hours,
            weeks.baseline_squared_error,
            weeks.first_day,
            weeks.last_day,
            weeks.lowest_raw,
            weeks.highest_raw,
            weeks.lowest_humidity_pct,
            weeks.highest_humidity_pct,
            sensors.own_model,
            sensors.pooled_model,
            sensors.is_mostly_wrong
        from {{ ref('int_calibration_weeks') }} as weeks
        inner join {{ ref('int_particle_sensors') }} as sensors
            on
                weeks.sensor_id = sensors.sensor_id
                and weeks.location_key = sensors.location_key
                and weeks.pollutant = sensors.pollutant
                and weeks.monitor_id = sensors.paired_with
        {{ 'union all' if not loop.last }}
    {% endfor %}
),

kinds as (
    select false as is_pooled
    union all
    select true as is_pooled
)

select
    weeks.*,
    case when kinds.is_pooled then weeks.pooled_model else weeks.own_model end as model_key,
    kinds.is_pooled,
    case when kinds.is_pooled then weeks.location_key else weeks.week_number end as fold
from weeks
cross join kinds
-- Three days are too few for a model of one's own, but add to a pool.
where not kinds.is_pooled or (weeks.pair_hours >= 72 and weeks.pooled_model is not null and not weeks.is_mostly_wrong)
