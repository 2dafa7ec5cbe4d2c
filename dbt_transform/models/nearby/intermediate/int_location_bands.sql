{{ config(materialized='ephemeral') }}

with locations as (
    select * from {{ ref('dim_location') }}
),

measuring as (
    select distinct location_key from {{ ref('location_daily') }}
    where pm2_5 is not null or pm10 is not null
),

shifts as (
    {{ either_side() }}
)

select
    locations.location_key,
    locations.latitude,
    locations.longitude,
    {{ latitude_band('locations') }} + shifts.n as band
from locations
inner join measuring on locations.location_key = measuring.location_key
cross join shifts
