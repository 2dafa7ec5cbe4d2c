{{ config(materialized='view', meta={'is_counted': false}) }}

{% set sizes = ['pm2_5', 'pm10'] %}

with
{% for size in sizes %}
    {{ size }}_models as (
        select * from {{ ref('calibration') }}
        where pollutant = '{{ size }}'
    ),

    {{ size }}_periods as (
        select
            models.sensor_id,
            models.location_key,
            periods.valid_from,
            periods.valid_to
        from {{ size }}_models as models
        inner join {{ ref('int_model_periods') }} as periods
            on models.model_key = periods.model_key and models.pollutant = periods.pollutant
    ),
{% endfor %}

-- Both models side by side. A filter on a sensor or a location drops the other hours before any value is computed.
sensors as (
    select
        {% for size in sizes %}
            {% for name in formula_columns() + ['monitor_id', 'is_used', 'reason', 'is_mostly_wrong'] %}
                {{ size }}_models.{{ name }} as {{ size }}_{{ name }},
            {% endfor %}
        {% endfor %}
        pm2_5_models.sensor_id,
        pm2_5_models.location_key,
        locations.location_id,
        pm2_5_models.is_used or pm10_models.is_used as has_model
    from pm2_5_models
    inner join pm10_models
        on pm2_5_models.sensor_id = pm10_models.sensor_id and pm2_5_models.location_key = pm10_models.location_key
    inner join {{ ref('dim_location') }} as locations on pm2_5_models.location_key = locations.location_key
),

health as (
    select * from {{ ref('sensor_health') }}
    where pm2_5_is_wrong or pm10_is_wrong
),

estimates as (
    select
        {% for size in sizes %}
            {% set model, raw = 'sensors.' ~ size ~ '_', 'hours.' ~ size %}
            hours.{{ size }},
            sensors.{{ size }}_monitor_id,
            {{ estimate(model, 'power(' ~ raw ~ ', ' ~ model ~ 'exponent)', 'hours.humidity_pct') }}
                as {{ size }}_estimate,
            {{ why_uncalibrated(model, size ~ '_periods', raw ~ '_fault', 'health.' ~ size ~ '_is_wrong', raw, raw) }}
                as {{ size }}_reason,
        {% endfor %}
        hours.sensor_id,
        hours.location_key,
        hours.hour_utc,
        hours.local_date,
        hours.local_hour,
        hours.humidity_pct,
        sensors.location_id,
        sensors.has_model
    from {{ ref('int_sensor_hours') }} as hours
    inner join sensors on hours.sensor_id = sensors.sensor_id and hours.location_key = sensors.location_key
    left join health
        on hours.sensor_id = health.sensor_id and cast(date_trunc('month', hours.local_date) as date) = health.month
    {% for size in sizes %}
        left join {{ size }}_periods
            on
                hours.sensor_id = {{ size }}_periods.sensor_id
                and hours.location_key = {{ size }}_periods.location_key
                and hours.local_date between {{ size }}_periods.valid_from and {{ size }}_periods.valid_to
    {% endfor %}
)

select
    estimates.sensor_id,
    estimates.location_key,
    estimates.hour_utc,
    estimates.local_date,
    {% for size in sizes %}
        estimates.{{ size }},
        case
            when estimates.{{ size }}_reason is null
                then {{ to_places('greatest(0, estimates.' ~ size ~ '_estimate)', 2) }}
        end as {{ size }}_calibrated,
        {{ size }}_monitor.official as {{ size }}_official,
        cast(estimates.{{ size }}_reason as varchar(40)) as {{ size }}_why_uncalibrated,
    {% endfor %}
    estimates.humidity_pct,
    estimates.location_id,
    estimates.has_model,
    estimates.local_hour
from estimates
{% for size in sizes %}
    left join {{ ref('int_trusted_values') }} as {{ size }}_monitor
        on
            estimates.{{ size }}_monitor_id = {{ size }}_monitor.monitor_id
            and estimates.hour_utc = {{ size }}_monitor.hour_utc
            and {{ size }}_monitor.pollutant = '{{ size }}'
{% endfor %}
