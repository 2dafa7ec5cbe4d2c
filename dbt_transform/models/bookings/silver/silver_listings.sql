{{ config(
    materialized='incremental',
    incremental_strategy='replace_changed',
    meta={'scope': 'delivered_listings'},
) }}

with versions as (
    select * from {{ ref('int_listing_versions') }}
    where {{ in_scope('delivered_listings') }}
),

-- The newest version comes first. Of two with the same created_at, the one delivered later does.
ranked as (
    select
        *,
        row_number() over (partition by listing_id order by created_at desc, arrival desc) as age
    from versions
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
    price_per_night_tag,
    created_at
from ranked
where age = 1
