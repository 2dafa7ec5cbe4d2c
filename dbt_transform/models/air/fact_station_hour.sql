{{ config(materialized='view', meta={'any_source': ['sensors', 'monitors']}) }}

{% set sizes = ['pm2_5', 'pm10'] %}
{% set pollutants = sizes + ['no2', 'o3'] %}

with pollutants as (  -- noqa: ST03
    {% for name in pollutants %}
        select cast('{{ name }}' as varchar(5)) as pollutant
        {{ 'union all' if not loop.last }}
    {% endfor %}
),

-- The years in which a monitor's clock seems shifted. Its days count all the same, but its hours would blur its city's.
shifted as (  -- noqa: ST03
    {% if is_built('monitor_check') %}
        select
            monitor_id,
            pollutant,
            year
        from {{ ref('monitor_check') }}
        where hours_late is not null
    {% else %}
        {{ no_rows({'monitor_id': 'varchar', 'pollutant': 'varchar(5)', 'year': 'integer'}) }}
    {% endif %}
)

{{ no_rows({
    'place_kind': 'varchar(10)', 'place_id': 'varchar', 'place': 'varchar', 'city': 'varchar', 'state': 'varchar',
    'country_code': 'varchar', 'location_key': 'bigint', 'location_id': 'bigint', 'monitor_id': 'varchar',
    'sensor_id': 'bigint', 'pollutant': 'varchar(5)', 'basis': 'varchar(10)', 'hour_utc': 'timestamp',
    'local_date': 'date', 'local_hour': 'bigint', 'mean': 'double precision', 'why_null': 'varchar(40)',
    'counts_for_city': 'boolean', 'is_lower_bound': 'boolean',
}) }}

{% if is_built('int_sensor_hours') %}
    {% set why_unusable = of_pollutant('hours.NAME_why_unusable', sizes) %}
    union all
    select
        {{ place_columns('places') }},
        hours.sensor_id,
        pollutants.pollutant,
        cast('raw' as varchar(10)) as basis,
        hours.hour_utc,
        hours.local_date,
        hours.local_hour,
        case when {{ why_unusable }} is null then {{ of_pollutant('hours.NAME', sizes) }} end as mean,
        {{ why_unusable }} as why_null,
        not {{ of_pollutant('hours.NAME_is_local_peak', sizes) }} as counts_for_city,
        hours.is_lower_bound
    from {{ ref('int_sensor_hours') }} as hours
    inner join {{ ref('dim_place') }} as places on hours.location_key = places.location_key
    cross join pollutants
    where hours.local_date is not null and pollutants.pollutant in ('pm2_5', 'pm10')
{% endif %}

{% if is_built('calibrated_hourly') %}
    {% set reason = of_pollutant('hours.NAME_why_uncalibrated', sizes) %}
    union all
    select
        {{ place_columns('places') }},
        hours.sensor_id,
        pollutants.pollutant,
        cast('calibrated' as varchar(10)) as basis,
        hours.hour_utc,
        hours.local_date,
        hours.local_hour,
        {{ of_pollutant('hours.NAME_calibrated', sizes) }} as mean,
        {{ reason }} as why_null,
        true as counts_for_city,
        {{ is_cut_off(reason) }} as is_lower_bound
    from {{ ref('calibrated_hourly') }} as hours
    inner join {{ ref('dim_place') }} as places on hours.location_key = places.location_key
    cross join pollutants
    where hours.has_model and hours.local_date is not null and pollutants.pollutant in ('pm2_5', 'pm10')
{% endif %}

{% if is_built('fact_monitor_hour') %}
    {% for name in pollutants %}
        union all
        select
            {{ place_columns('places') }},
            null as sensor_id,
            cast('{{ name }}' as varchar(5)) as pollutant,
            cast('official' as varchar(10)) as basis,
            hours.hour_utc,
            hours.local_date,
            hours.local_hour,
            case when flags.flag is null then hours.{{ name }} end as mean,
            case when flags.flag is not null then 'flagged' end as why_null,
            shifted.monitor_id is null as counts_for_city,
            false as is_lower_bound
        from {{ ref('fact_monitor_hour') }} as hours
        inner join {{ ref('dim_place') }} as places on hours.monitor_id = places.monitor_id
        left join {{ ref('monitor_flag') }} as flags
            on
                hours.monitor_id = flags.monitor_id
                and hours.local_date = flags.local_date
                and flags.pollutant = '{{ name }}'
        left join shifted
            on
                hours.monitor_id = shifted.monitor_id
                and {{ part_of('year', 'hours.hour_utc') }} = shifted.year
                and shifted.pollutant = '{{ name }}'
        where hours.local_date is not null and hours.{{ name }} is not null
    {% endfor %}
{% endif %}
