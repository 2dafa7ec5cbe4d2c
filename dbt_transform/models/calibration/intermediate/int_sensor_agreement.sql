{% set sizes = ['pm2_5', 'pm10'] %}

with monitor_values as (
    select
        *,
        ln(1 + greatest(official, 0)) as log_official
    from {{ ref('int_monitor_values') }}
    where monitor_id in (select nearby.monitor_id from {{ ref('int_location_monitors') }} as nearby)
),

-- In logarithms, a peak at one sensor hardly moves the mean.
sensor_hours as (
    select
        nearby.monitor_id,
        {% for size in sizes %}
            avg(case when hours.{{ size }}_fault is null then ln(1 + hours.{{ size }}) end)
                as {{ size }},
        {% endfor %}
        hours.hour_utc
    from {{ ref('int_sensor_hours') }} as hours
    inner join {{ ref('int_location_monitors') }} as nearby on hours.location_key = nearby.location_key
    group by nearby.monitor_id, hours.hour_utc
),

sensor_values as (
    {% for size in sizes %}
        select
            monitor_id,
            cast('{{ size }}' as varchar(5)) as pollutant,
            hour_utc,
            {{ size }} as log_mean,
            exp({{ size }}) - 1 as sensor_mean
        from sensor_hours
        where {{ size }} is not null
        {{ 'union all' if not loop.last }}
    {% endfor %}
),

-- How well the sensors near a monitor follow it, and how well they follow its peers.
with_own as (
    select
        own.monitor_id,
        own.pollutant,
        own.year,
        {{ pearson_r('sensors.sensor_mean', 'own.official') }} as correlation
    from monitor_values as own
    inner join sensor_values as sensors
        on own.monitor_id = sensors.monitor_id and own.pollutant = sensors.pollutant and own.hour_utc = sensors.hour_utc
    group by own.monitor_id, own.pollutant, own.year
    having count(*) >= {{ least_hours() }}
),

with_peers as (
    select
        peers.monitor_id,
        peers.pollutant,
        peers.year,
        {{ pearson_r('sensors.sensor_mean', 'peer.official') }} as correlation
    from {{ ref('int_monitor_peers') }} as peers
    inner join sensor_values as sensors on peers.monitor_id = sensors.monitor_id and peers.pollutant = sensors.pollutant
    inner join {{ ref('int_monitor_values') }} as peer
        on
            peers.peer_id = peer.monitor_id
            and peers.pollutant = peer.pollutant
            and peers.year = peer.year
            and sensors.hour_utc = peer.hour_utc
    group by peers.monitor_id, peers.pollutant, peers.year, peers.peer_id
    having count(*) >= {{ least_hours() }}
),

with_best_peer as (
    select
        monitor_id,
        pollutant,
        year,
        max(correlation) as correlation
    from with_peers
    group by monitor_id, pollutant, year
),

-- Levels correlate almost as well an hour apart. The changes from one hour to the next do not, so they show a lag.
{% set in_time_order = 'over (partition by monitor_id, pollutant order by hour_utc)' %}
{% set follows_an_hour %}
    lag(hour_utc) {{ in_time_order }} = {{ dbt.dateadd('hour', -1, 'hour_utc') }}
{% endset %}
monitor_changes as (
    select
        monitor_id,
        pollutant,
        year,
        hour_utc,
        case when {{ follows_an_hour }} then log_official - lag(log_official) {{ in_time_order }} end as step
    from monitor_values
),

sensor_changes as (
    select
        monitor_id,
        pollutant,
        hour_utc,
        case when {{ follows_an_hour }} then log_mean - lag(log_mean) {{ in_time_order }} end as step
    from sensor_values
),

lags as (
    select n - 12 as hours_late from ({{ numbers(2) }}) as numbers
    where n <= 24
),

-- Unless this is computed first, PostgreSQL joins on the monitor alone, and only then compares the hours.
delayed_sensor_changes as {{ 'materialized' if target.type == 'postgres' }} (
    select
        sensor_changes.monitor_id,
        sensor_changes.pollutant,
        sensor_changes.step,
        lags.hours_late,
        {{ dbt.dateadd('hour', 'lags.hours_late', 'sensor_changes.hour_utc') }} as hour_utc
    from sensor_changes
    cross join lags
    where sensor_changes.step is not null
),

by_lag as (
    select
        own.monitor_id,
        own.pollutant,
        own.year,
        sensors.hours_late,
        count(*) as hours,
        {{ pearson_r('sensors.step', 'own.step') }} as correlation
    from delayed_sensor_changes as sensors
    inner join monitor_changes as own
        on sensors.monitor_id = own.monitor_id and sensors.pollutant = own.pollutant and sensors.hour_utc = own.hour_utc
    where own.step is not null
    group by own.monitor_id, own.pollutant, own.year, sensors.hours_late
    having count(*) >= 48
),

ranked_lags as (
    select
        *,
        max(case when hours_late = 0 then correlation end) over (partition by monitor_id, pollutant, year) as as_loaded,
        row_number() over (
            partition by monitor_id, pollutant, year order by correlation desc, abs(hours_late) asc, hours_late asc
        ) as lag_rank
    from by_lag
)

select
    best.monitor_id,
    best.pollutant,
    best.year,
    with_own.correlation as sensor_correlation,
    with_best_peer.correlation as sensor_correlation_with_peer,
    cast(best.hours_late as integer) as best_lag_hours,
    best.hours as lag_hours_compared,
    best.correlation as change_correlation_at_best_lag,
    best.as_loaded as change_correlation
from ranked_lags as best
left join with_own
    on best.monitor_id = with_own.monitor_id and best.pollutant = with_own.pollutant and best.year = with_own.year
left join with_best_peer
    on
        best.monitor_id = with_best_peer.monitor_id
        and best.pollutant = with_best_peer.pollutant
        and best.year = with_best_peer.year
where best.lag_rank = 1
