with particle_sensors as (
    select
        sensor_id,
        max(case when is_comparable then 1 else 0 end) = 1 as is_comparable
    from {{ source('sensors', 'concentration') }}
    group by sensor_id
),

stays as (
    select
        days.sensor_id,
        days.location_key,
        particle_sensors.is_comparable,
        max(days.sensor_type) as sensor_type,
        min(case when days.is_indoor then 1 else 0 end) = 1 as is_indoor,
        min(days.day) as first_day,
        max(days.day) as last_day
    from {{ ref('fact_sensor_day') }} as days
    inner join particle_sensors on days.sensor_id = particle_sensors.sensor_id
    group by days.sensor_id, days.location_key, particle_sensors.is_comparable
)

select
    stays.*,
    cast(stays.sensor_id as varchar) || '|' || cast(stays.location_key as varchar) as own_model,
    stays.sensor_type || '|' || locations.country_code || '|' || coalesce(locations.state, '') as pooled_model
from stays
inner join {{ ref('dim_location') }} as locations on stays.location_key = locations.location_key
