{{ config(
    materialized='incremental',
    incremental_strategy='replace_changed',
    meta={'scope': 'changed_location_days'},
) }}

{% set sizes = ['pm2_5', 'pm10'] %}

with hours as (
    {{ outdoor_hours(also=['local_hour', 'is_complete', 'readings', 'pm2_5_saturated', 'pm10_saturated']) }}
),

flags as (
    select * from {{ ref('sensor_flag') }}
    where {{ in_scope('changed_location_days') }}
),

peer_groups as (
    select distinct
        location_key,
        peer_group
    from {{ ref('int_peer_groups') }}
),

sensor_days as (
    select
        sensor_id,
        location_key,
        local_date,
        {% for size in sizes %}
            case when count({{ size }}) >= 18 then {{ mean_of(size) }} end as {{ size }},
        {% endfor %}
        count(*) as hours,
        {{ count_where('is_complete') }} as complete_hours,
        {{ count_where('pm2_5_stuck or pm10_stuck') }} as stuck_hours,
        cast(sum(readings) as bigint) as readings,
        cast(sum(greatest(pm2_5_saturated, pm10_saturated)) as bigint) as saturated_readings,
        cast(max(
            24 * {{ days_between('hour_utc', 'local_date') }} + local_hour - {{ part_of('hour', 'hour_utc') }}
        ) as integer) as hours_ahead_of_utc
    from hours
    group by sensor_id, location_key, local_date
),

pollutants as (
    select cast('pm2_5' as varchar(5)) as pollutant
    union all
    select cast('pm10' as varchar(5)) as pollutant
),

-- From here on, a row is one size of particle, of one sensor on one day.
sizes as (
    select
        sensor_days.*,
        pollutants.pollutant,
        case pollutants.pollutant when 'pm2_5' then sensor_days.pm2_5 else sensor_days.pm10 end as daily_mean,
        flags.flag,
        peer_groups.peer_group
    from sensor_days
    cross join pollutants
    inner join peer_groups on sensor_days.location_key = peer_groups.location_key
    left join flags
        on
            sensor_days.sensor_id = flags.sensor_id
            and sensor_days.location_key = flags.location_key
            and sensor_days.local_date = flags.local_date
            and pollutants.pollutant = flags.pollutant
),

with_soundness as (
    select
        *,
        case when daily_mean is not null and flag is null then 1 else 0 end as is_sound
    from sizes
),

-- A city's day in order: the sound sensors from the lowest up, and then the others.
{% set among_peers = 'partition by peer_group, local_date, pollutant' %}
ranked as (
    select
        *,
        cast(sum(is_sound) over ({{ among_peers }}) - is_sound as integer) as neighbours,
        row_number() over ({{ among_peers }} order by is_sound desc, daily_mean asc) as place
    from with_soundness
),

-- The places of the two neighbours in the middle, which are one if their number is odd. A sensor skips its own.
{% set middles = {'lower': 'floor((neighbours + 1) / 2.0)', 'upper': 'floor(neighbours / 2.0) + 1'} %}
with_middles as (
    select
        {% for side, middle in middles.items() %}
            cast({{ middle }} as bigint) + case when place <= {{ middle }} then 1 else 0 end as {{ side }}_place,
        {% endfor %}
        ranked.*
    from ranked
)

select
    days.sensor_id,
    days.location_key,
    days.local_date,
    days.pollutant,
    cast(date_trunc('month', days.local_date) as date) as month,
    days.hours,
    days.complete_hours,
    days.stuck_hours,
    days.readings,
    days.saturated_readings,
    days.hours_ahead_of_utc,
    days.daily_mean,
    days.flag,
    days.neighbours,
    lower_middle.daily_mean as lower_neighbour,
    upper_middle.daily_mean as upper_neighbour
from with_middles as days
{% for side in middles %}
    left join ranked as {{ side }}_middle
        on
            days.peer_group = {{ side }}_middle.peer_group
            and days.local_date = {{ side }}_middle.local_date
            and days.pollutant = {{ side }}_middle.pollutant
            and days.{{ side }}_place = {{ side }}_middle.place
            and {{ side }}_middle.is_sound = 1
{% endfor %}
