with monitor_values as {{ not_materialized() }} (
    select * from {{ ref('int_monitor_values') }}
),

monitors as (
    select * from {{ ref('dim_monitor') }}
),

monitor_years as (
    select
        monitor_values.monitor_id,
        monitor_values.pollutant,
        monitor_values.year,
        monitors.latitude,
        monitors.longitude
    from monitor_values
    inner join monitors on monitor_values.monitor_id = monitors.monitor_id
    group by
        monitor_values.monitor_id, monitor_values.pollutant, monitor_values.year, monitors.latitude, monitors.longitude
    having count(*) >= {{ least_hours() }}
),

distances as (
    select
        own.monitor_id,
        own.pollutant,
        own.year,
        peer.monitor_id as peer_id,
        {{ to_places(km_between('own', 'peer'), 3) }} as km
    from monitor_years as own
    inner join monitor_years as peer
        on own.pollutant = peer.pollutant and own.year = peer.year and abs(own.latitude - peer.latitude) < 0.2
),

-- One within 100 m may be the same instrument, loaded from another network, and so proves nothing.
ranked as (
    select
        *,
        row_number() over (partition by monitor_id, pollutant, year order by km, peer_id) as nearness
    from distances
    where km > 0.1 and km <= 20
)

select
    ranked.monitor_id,
    ranked.pollutant,
    ranked.year,
    ranked.peer_id,
    {{ pearson_r('own.official', 'peer.official') }} as correlation,
    {{ to_places('greatest(avg(own.official), 0.1) / greatest(avg(peer.official), 0.1)', 3) }} as ratio
from ranked
inner join monitor_values as own
    on ranked.monitor_id = own.monitor_id and ranked.pollutant = own.pollutant and ranked.year = own.year
inner join monitor_values as peer
    on ranked.peer_id = peer.monitor_id and ranked.pollutant = peer.pollutant and own.hour_utc = peer.hour_utc
where ranked.nearness <= 5
group by ranked.monitor_id, ranked.pollutant, ranked.year, ranked.peer_id
having count(*) >= {{ least_hours() }}
