{{ config(alias='listings', meta={'rows_of': 'bookings_listings'}) }}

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
    created_at,
    delivery
from {{ source('staging', 'listings') }}
