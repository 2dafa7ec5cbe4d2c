{{ config(
    materialized='incremental',
    incremental_strategy='replace_changed',
    meta={'scope': 'changed_cities'},
) }}

with listings as (
    select * from {{ ref('int_listings') }}
    where {{ in_scope('changed_cities') }}
),

seen as (
    select
        city,
        listing_id,
        min(snapshot_date) as first_seen,
        max(snapshot_date) as last_seen
    from {{ source('airbnb', 'listings') }}
    where {{ in_scope('changed_cities') }}
    group by city, listing_id
)

select
    seen.city,
    seen.listing_id,
    {{ listing_attributes() }},
    seen.first_seen,
    seen.last_seen,
    listings.is_newest as is_current
from seen
inner join listings
    on seen.city = listings.city and seen.listing_id = listings.listing_id and seen.last_seen = listings.snapshot_date
