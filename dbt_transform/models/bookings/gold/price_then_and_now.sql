{{ config(materialized='view') }}

with booked as (
    select
        listing_id,
        count(*) as bookings,
        {{ count_where('listing_is_assumed') }} as bookings_assumed,
        {{ rounded('avg(' ~ as_float('price_per_night') ~ ')') }} as mean_price_at_booking
    from {{ ref('fact') }}
    where not is_cancelled
    group by listing_id
)

select
    booked.listing_id,
    hosts.original_host_name,
    booked.bookings,
    booked.bookings_assumed,
    booked.mean_price_at_booking,
    listings.price_per_night as price_now,
    listings.price_per_night - booked.mean_price_at_booking as price_change
from booked
inner join {{ ref('listings') }} as listings on booked.listing_id = listings.listing_id
left join {{ ref('hosts') }} as hosts on listings.host_id = hosts.host_id
