{{ config(alias='listings') }}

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
