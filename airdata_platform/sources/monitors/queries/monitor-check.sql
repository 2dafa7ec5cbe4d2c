-- Whether each monitor agrees with the others and keeps time with the sensors near it, per year.
select
    monitor_id,
    pollutant,
    year,
    verdict,
    peers,
    cast(peer_correlation as decimal(18, 3)) as peer_correlation,
    cast(correlation_among_peers as decimal(18, 3)) as correlation_among_peers,
    cast(sensor_correlation as decimal(18, 3)) as sensor_correlation,
    hours_late
from monitor_check
order by monitor_id, pollutant desc, year
