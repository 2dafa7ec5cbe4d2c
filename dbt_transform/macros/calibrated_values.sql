{#
    How a model turns raw values into calibrated ones, for one hour or for a day's hours at once. `model` is what stands
    before the names of the columns of `calibration`.
#}

{#
    The formula with humidity serves only within the humidity that it was fitted to.
    `x` is a power of the raw value. For several hours it is their mean, and `humidity_by_x` their humidity weighted by it.
#}
{% macro estimate(model, x, humidity, humidity_by_x=none) -%}
    case
        when {{ humidity }} >= {{ model }}lowest_humidity_pct and {{ humidity }} <= {{ model }}highest_humidity_pct
            then {{ model }}humid_intercept
                + {{ x }} * ({{ model }}humid_slope + {{ model }}humidity_slope * {{ humidity_by_x or humidity }} / 100)
        else {{ model }}intercept + {{ model }}slope * {{ x }}
    end
{%- endmacro %}

{# Why raw values from `lowest` to `highest` are not all calibrated. `period` is an outer join to int_model_periods. #}
{% macro why_uncalibrated(model, period, fault, is_wrong, lowest, highest) -%}
    case
        when not {{ model }}is_used then {{ model }}reason
        when {{ period }}.valid_from is null then 'outside the fitted period'
        when {{ fault }} is not null then {{ fault }}
        {# A model corrects the way in which a sensor usually reads, and no departure from that. #}
        when {{ is_wrong }} and not {{ model }}is_mostly_wrong then 'reads unlike its neighbours'
        when {{ lowest }} < {{ model }}valid_from_raw or {{ highest }} > {{ model }}valid_to_raw
            then 'outside the fitted range'
    end
{%- endmacro %}

{# Whether that reason means that the air was beyond what can be calibrated. #}
{% macro is_cut_off(reason) -%}
    coalesce({{ reason }}, '') in ('saturated', 'outside the fitted range')
{%- endmacro %}

{# A query with a row for each size of particle in `hours`, which has rows of int_sensor_hours. #}
{% macro hours_by_size(hours) -%}
    {%- set sizes = ['pm2_5', 'pm10'] -%}
    select
        hours.sensor_id,
        hours.location_key,
        hours.local_date,
        hours.hour_utc,
        hours.humidity_pct,
        pollutants.pollutant,
        {{ of_pollutant('hours.NAME', sizes) }} as measured,
        {{ of_pollutant('hours.NAME_fault', sizes) }} as fault
    from {{ hours }} as hours
    cross join (
        select cast('pm2_5' as varchar(5)) as pollutant union all select cast('pm10' as varchar(5)) as pollutant
    ) as pollutants
{%- endmacro %}

{#
    A query for the calibrated values of the days that meet a condition. A row is the `mean` of some `hours` of a sensor.

    A formula is linear in x, so a lot's mean follows from int_sensor_lots, and a changed formula reads no hours. The
    exceptions are the days on which a lot's hours may not all be treated alike. There, each hour is a lot.
#}
{% macro calibrated_lots(condition) -%}
    {%- set of_stay = 'lots.sensor_id = models.sensor_id and lots.location_key = models.location_key' -%}
    {#- Both sizes' models, of each sensor that uses either at a location. #}
    with stay_models as (
        select * from (
            select *, max(case when is_used then 1 else 0 end) over (partition by sensor_id, location_key) as has_model
            from {{ ref('calibration') }}
        ) as all_models
        where has_model = 1
    ),

    stored_lots as {{ not_materialized() }} (
        select * from {{ ref('int_sensor_lots') }} where {{ condition }}
    ),

    {% set lowest_x = 'power(lots.lowest_raw, models.exponent)' %}
    uneven_days as (
        select lots.location_key, lots.local_date
        from stored_lots as lots
        inner join stay_models as models on {{ of_stay }} and lots.pollutant = models.pollutant
        where
            lots.fault is null
            and (
                {# An hour is beyond the fitted humidity, or may be raised to 0. #}
                lots.lowest_humidity_pct < models.lowest_humidity_pct
                or lots.highest_humidity_pct > models.highest_humidity_pct
                or {{ estimate('models.', lowest_x, 'lots.lowest_humidity_pct') }} < 0
                or {{ estimate('models.', lowest_x, 'lots.highest_humidity_pct') }} < 0
            )
            and models.is_used
        union
        {# Two sensors at one location make one hour. #}
        select location_key, local_date
        from stored_lots
        where location_key in (
            select models.location_key from stay_models as models
            group by models.location_key
            having min(models.sensor_id) < max(models.sensor_id)
        )
        group by location_key, local_date
        having min(sensor_id) < max(sensor_id)
    ),

    uneven_hours as (
        select hours.*
        from (select * from {{ ref('int_sensor_hours') }} where {{ condition }}) as hours
        inner join uneven_days
            on hours.location_key = uneven_days.location_key and hours.local_date = uneven_days.local_date
    ),

    all_lots as (
        select lots.*, cast(null as timestamp) as hour_utc
        from stored_lots as lots
        left join uneven_days on lots.location_key = uneven_days.location_key and lots.local_date = uneven_days.local_date
        where uneven_days.location_key is null
        union all
        select
            sensor_id, location_key, local_date, pollutant, fault, 1 as hours,
            {% for name, exponent in exponents().items() %}
                power(measured, {{ exponent }}) as {{ name }}_x, humidity_pct as {{ name }}_humidity_pct,
            {% endfor %}
            measured as lowest_raw, measured as highest_raw,
            humidity_pct as lowest_humidity_pct, humidity_pct as highest_humidity_pct,
            hour_utc
        from ({{ hours_by_size('uneven_hours') }}) as sizes
    )

    select
        lots.location_key,
        lots.local_date,
        lots.pollutant,
        lots.hour_utc,
        lots.hours,
        greatest(0, {{ estimate('models.', of_exponent('x'), 'lots.lowest_humidity_pct', of_exponent('humidity_pct')) }})
            as mean,
        {{ why_uncalibrated(
            'models.', 'periods', 'lots.fault',
            "case lots.pollutant when 'pm2_5' then health.pm2_5_is_wrong else health.pm10_is_wrong end",
            'lots.lowest_raw', 'lots.highest_raw',
        ) }} as why_null
    from all_lots as lots
    inner join stay_models as models on {{ of_stay }} and lots.pollutant = models.pollutant
    left join {{ ref('int_model_periods') }} as periods
        on
            models.model_key = periods.model_key
            and models.pollutant = periods.pollutant
            and lots.local_date between periods.valid_from and periods.valid_to
    left join {{ ref('sensor_health') }} as health
        on lots.sensor_id = health.sensor_id and cast(date_trunc('month', lots.local_date) as date) = health.month
{%- endmacro %}

{# Of the columns of `lots` with this ending, the one for the exponent of `models`. #}
{% macro of_exponent(ending) -%}
    case models.exponent
        {%- for name, exponent in exponents().items() %} when {{ exponent }} then lots.{{ name }}_{{ ending }}{% endfor %} end
{%- endmacro %}
