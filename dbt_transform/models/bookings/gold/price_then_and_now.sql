{{ config(materialized='view', meta={'is_counted': false}) }}

with listings as (
    select * from {{ ref('listings') }}
),

hosts as (
    select * from {{ ref('hosts') }}
),

booked as (
    select
        listing_id,
        count(*) as bookings,
        {{ count_where('listing_is_assumed') }} as bookings_assumed,
        {{ rounded('avg(cast(price_per_night as double precision))') }} as mean_price_at_booking
    from {{ ref('fact') }}
    where status_kind = 'stay'
    group by listing_id
)

select
    booked.listing_id,
    hosts.original_host_name,
    booked.bookings,
    booked.bookings_assumed,
    booked.mean_price_at_booking,
    listings.price_per_night as price_now,
    cast(listings.price_per_night - booked.mean_price_at_booking as decimal(19, 2)) as price_change
from booked
inner join listings on booked.listing_id = listings.listing_id
left join hosts on listings.host_id = hosts.host_id
