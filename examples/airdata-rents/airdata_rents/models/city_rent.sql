select
    city,
    year,
    median_rent
from {{ source('rents', 'years') }}
