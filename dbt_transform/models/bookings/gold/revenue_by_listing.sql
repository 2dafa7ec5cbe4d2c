{{ config(materialized='view') }}

with listings as (
    select * from {{ ref('listings') }}
),

measured as (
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
left join listings on measured.listing_id = listings.listing_id
