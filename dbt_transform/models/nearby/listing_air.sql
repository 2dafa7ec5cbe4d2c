select
    listings.city,
    listings.listing_id,
    count(near.location_key) as sensors,
    min(near.km) as nearest_km,
    {{ rounded('avg(' ~ as_float('near.km') ~ ')') }} as mean_km,
    {{ rounded('avg(' ~ as_float('near.coverage') ~ ')') }} as coverage,
    {{ mean_of('near.pm2_5') }} as pm2_5,
    {{ mean_of('near.pm10') }} as pm10
from {{ ref('dim_listing') }} as listings
left join {{ ref('listing_sensor') }} as near on listings.city = near.city and listings.listing_id = near.listing_id
group by listings.city, listings.listing_id
