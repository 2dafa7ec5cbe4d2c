{{ config(materialized='view', meta={'rows_of': 'sensors_sightings'}) }}

select
    sightings.day,
    sightings.sensor_id,
    sightings.location_key,
    sightings.sensor_type,
    coalesce(sightings.is_indoor, unmarked.is_indoor) as is_indoor,
    sightings.hours
from {{ source('sensors', 'sightings') }} as sightings
left join {{ ref('int_unmarked_days') }} as unmarked
    on sightings.sensor_id = unmarked.sensor_id and sightings.day = unmarked.day
