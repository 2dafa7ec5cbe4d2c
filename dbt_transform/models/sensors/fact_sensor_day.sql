{{ config(materialized='view', meta={'rows_of': 'sensors_sightings'}) }}

select
    day,
    sensor_id,
    location_key,
    sensor_type,
    is_indoor,
    hours
from {{ source('sensors', 'sightings') }}
