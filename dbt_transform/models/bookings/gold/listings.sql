{{ config(materialized='ephemeral') }}

select distinct
    listing_id,
    host_id,
    property_type,
    room_type,
    city,
    country,
    price_per_night,
    price_per_night_tag
from {{ ref('obt') }}
where listing_created_at is not null
