{{ config(materialized='incremental', unique_key='city') }}

with latest as (
    select
        city,
        max(snapshot_date) as snapshot_date
    from {{ ref('dim_snapshot') }}
    where reviews is not null and not looks_partial
    group by city
)

select
    reviews.city,
    listings.neighbourhood,
    cast(date_trunc('month', reviews.date_time) as date) as month,
    count(*) as reviews,
    {{ count_where('reviews.last_seen < latest.snapshot_date') }} as vanished
from {{ ref('int_review_sightings') }} as reviews
left join latest on reviews.city = latest.city
left join {{ ref('dim_listing_ever') }} as listings
    on reviews.city = listings.city and reviews.listing_id = listings.listing_id
where {{ changed('reviews.city') }}
group by reviews.city, listings.neighbourhood, cast(date_trunc('month', reviews.date_time) as date)
