with versions as (
    select * from {{ ref('bronze_listings') }}
)

select
    listing_id,
    host_id,
    property_type,
    room_type,
    city,
    country,
    accommodates,
    bedrooms,
    bathrooms,
    price_per_night,
    {{ tag('price_per_night') }} as price_per_night_tag,
    created_at,
    arrival
from versions
