{{ config(materialized='view') }}

with measured as (
    select
        listing_id,
        {{ revenue_measures() }}
    from {{ ref('bookings') }}
    group by listing_id
)

select
    measured.*,
    listings.city,
    listings.property_type,
    listings.room_type
from measured
left join {{ ref('listings') }} as listings on measured.listing_id = listings.listing_id
