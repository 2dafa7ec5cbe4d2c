{{ config(
    materialized='incremental',
    incremental_strategy='replace_changed',
    meta={'scope': 'changed_location_days'},
) }}

{# By size, the least difference from the city's median that matters, in µg/m³. #}
{% set least_gaps = {'pm2_5': 5, 'pm10': 15} %}

with hours as {{ not_materialized() }} (
    {{ outdoor_hours() }}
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
        {% for size in least_gaps %}
            {{ mean_of(size) }} as {{ size }},
            count({{ size }}) as {{ size }}_hours,
            {{ count_where(size ~ '_stuck') }} as {{ size }}_stuck_hours,
        {% endfor %}
        {{ count_where('coalesce(pm2_5, pm10) < 0.3 and coalesce(pm10, pm2_5) < 0.3') }} as hours_near_zero,
        count(*) over (partition by location_key, local_date) as sensors_here
    from hours
    group by sensor_id, location_key, local_date
),

-- From here on, a row is one size of particle, of one sensor on one day.
sizes as (
    {% for size, least_gap in least_gaps.items() %}
        select
            sensor_id,
            location_key,
            local_date,
            cast('{{ size }}' as varchar(5)) as pollutant,
            {{ least_gap }} as least_gap,
            {{ size }} as daily_mean,
            {{ size }}_hours as hours,
            {{ size }}_stuck_hours as stuck_hours,
            hours_near_zero,
            coalesce(pm2_5, 0) < 1 and coalesce(pm10, 0) < 1 as is_faint,
            -- A short day gives no mean by itself, but adds its hours to those of another sensor at its location.
            {{ size }}_hours >= case when sensors_here > 1 then 6 else 18 end as can_count
        from sensor_days
        {{ 'union all' if not loop.last }}
    {% endfor %}
),

-- What a sensor's own readings show.
checked as (
    select
        sizes.*,
        peer_groups.peer_group,
        case
            when sizes.hours < 18 and sizes.hours + sizes.stuck_hours >= 18 then 'stuck'
            when sizes.can_count and 2 * sizes.hours_near_zero >= sizes.hours then 'dead'
        end as own_flag
    from sizes
    inner join peer_groups on sizes.location_key = peer_groups.location_key
),

-- The others are compared with their peers.
{% set among_peers = 'partition by peer_group, local_date, pollutant' %}
ranked as (
    select
        *,
        count(*) over ({{ among_peers }}) as peers,
        row_number() over ({{ among_peers }} order by daily_mean) as place_from_lowest
    from checked
    where can_count and own_flag is null
),

with_median as (
    select
        *,
        max(case when 2 * place_from_lowest <= peers + 1 then daily_mean end) over ({{ among_peers }}) as city_median
    from ranked
    where peers > 1
),

-- Of two sensors, the median is the lower one's mean. That is weak evidence, so the gap must be five times as wide.
with_bounds as (
    select
        *,
        least(city_median / 10, city_median - least_gap) as lower_bound,
        greatest(city_median * 5, city_median + least_gap * case when peers = 2 then 5 else 1 end) as upper_bound
    from with_median
),

-- The hours of a high day that are high themselves tell a fault from a peak.
high_days as (
    select
        days.sensor_id,
        days.location_key,
        days.local_date,
        days.pollutant,
        {{ count_where(
            "case days.pollutant when 'pm2_5' then hours.pm2_5 else hours.pm10 end > days.upper_bound"
        ) }} as high_hours
    from with_bounds as days
    inner join hours
        on
            days.sensor_id = hours.sensor_id
            and days.location_key = hours.location_key
            and days.local_date = hours.local_date
    where days.daily_mean > days.upper_bound
    group by days.sensor_id, days.location_key, days.local_date, days.pollutant
),

departures as (
    select
        days.*,
        case when days.daily_mean < days.lower_bound then 1 else 0 end as is_low,
        case when days.daily_mean > days.upper_bound then 1 else 0 end as is_high,
        case when 2 * high_days.high_hours >= days.hours then 1 else 0 end as is_lastingly_high
    from with_bounds as days
    left join high_days
        on
            days.sensor_id = high_days.sensor_id
            and days.location_key = high_days.location_key
            and days.local_date = high_days.local_date
            and days.pollutant = high_days.pollutant
),

tallied as (
    select
        *,
        sum(is_low) over ({{ among_peers }}) as low_peers,
        sum(is_high) over ({{ among_peers }}) as high_peers,
        max(is_lastingly_high) over ({{ among_peers }}) = 1 as any_is_lastingly_high,
        max(daily_mean) over ({{ among_peers }}) as highest_mean,
        min(is_high) over (partition by location_key, local_date, pollutant) = 1 as all_here_are_high
    from departures
),

-- What more than a third of a city's sensors show is taken to be real.
compared as (
    select
        *,
        case
            when peers = 2 and any_is_lastingly_high then 'disputed'
            when peers = 2 and high_peers = 0 and is_faint and highest_mean > daily_mean + least_gap then 'too_low'
            when is_low = 1 and 3 * low_peers <= peers then 'too_low'
            when is_high = 0 or (peers > 2 and 3 * high_peers > peers) then null
            when is_lastingly_high = 0 and all_here_are_high then 'local_peak'
            else 'too_high'
        end as peer_flag
    from tallied
)

select
    sensor_id,
    location_key,
    local_date,
    pollutant,
    cast(own_flag as varchar(20)) as flag,
    daily_mean,
    cast(null as double precision) as city_median
from checked
where own_flag is not null
union all
select
    sensor_id,
    location_key,
    local_date,
    pollutant,
    cast(peer_flag as varchar(20)) as flag,
    daily_mean,
    case when peers > 2 then city_median end as city_median
from compared
where peer_flag is not null
