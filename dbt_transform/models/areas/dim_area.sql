select
    layer,
    area_id,
    name,
    dwellings,
    population,
    square_km,
    latitude,
    longitude,
    boundary
from {{ source('areas', 'areas') }}
