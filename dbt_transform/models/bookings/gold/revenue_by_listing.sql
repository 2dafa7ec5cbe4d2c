{{ config(materialized='view', meta={'is_counted': false}) }}

with listings as (
    select * from {{ ref('listings') }}
),

measured as (
    select
        listing_id,
        max(listing_name) as listing_name,
        currency,
        {{ revenue_measures() }}
    from {{ ref('bookings') }}
    group by listing_id, currency
)

select
    measured.*,
    listings.city,
    listings.property_type,
    listings.room_type
from measured
left join listings on measured.listing_id = listings.listing_id
