{{ config(materialized='view') }}

select
    reviews.city,
    reviews.review_id,
    reviews.listing_id,
    reviews.reviewer_id,
    listings.neighbourhood,
    reviews.date_time,
    reviews.comments,
    reviews.first_seen,
    reviews.last_seen
from {{ ref('int_reviews') }} as reviews
left join {{ ref('dim_listing_ever') }} as listings
    on reviews.city = listings.city and reviews.listing_id = listings.listing_id
