{{ config(materialized='ephemeral') }}

select
    sightings.city,
    reviews.review_id,
    sightings.listing_id,
    reviews.reviewer_id,
    reviews.reviewer_name,
    sightings.date_time,
    reviews.comments,
    sightings.first_seen,
    sightings.last_seen
from {{ ref('int_review_sightings') }} as sightings
inner join {{ source('airbnb', 'snapshots') }} as snapshots
    on sightings.city = snapshots.city and sightings.last_seen = snapshots.snapshot_date
inner join {{ source('airbnb', 'reviews') }} as reviews
    on
        snapshots.partition_id = reviews.partition_id
        and sightings.last_seen = reviews.snapshot_date
        and sightings.review_id = reviews.review_id
