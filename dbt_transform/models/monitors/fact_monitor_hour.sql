{{ config(materialized='view') }}

select
    monitor_id,
    hour_utc,
    local_date,
    pm2_5_ugm3 as pm2_5,
    pm10_ugm3 as pm10,
    pm2_5_verified,
    pm10_verified
from {{ source('monitors', 'hours') }}
where pm2_5_ugm3 is not null or pm10_ugm3 is not null
