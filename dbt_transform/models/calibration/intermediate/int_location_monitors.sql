with shifts as (
    {{ either_side() }}
),

bands as (
    select
        monitors.monitor_id,
        monitors.latitude,
        monitors.longitude,
        {{ latitude_band('monitors') }} + shifts.n as band
    from {{ ref('dim_monitor') }} as monitors
    cross join shifts
)

select
    locations.location_key,
    bands.monitor_id,
    {{ to_places(km_between('locations', 'bands'), 3) }} as km
from {{ ref('dim_location') }} as locations
inner join bands on {{ within_2_km('locations', 'bands') }}
where locations.latitude is not null and bands.latitude is not null
