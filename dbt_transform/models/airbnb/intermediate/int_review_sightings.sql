{{ config(
    materialized='incremental',
    incremental_strategy='replace_changed',
    meta={'scope': 'changed_cities'},
) }}

-- Keys alone: the text stays where it landed, so one more snapshot does not rewrite a city's reviews.
select
    snapshots.city,
    reviews.review_id,
    max(reviews.listing_id) as listing_id,
    min(reviews.date_time) as date_time,
    min(reviews.snapshot_date) as first_seen,
    max(reviews.snapshot_date) as last_seen
from {{ source('airbnb', 'reviews') }} as reviews
inner join {{ source('airbnb', 'snapshots') }} as snapshots
    on reviews.partition_id = snapshots.partition_id and reviews.snapshot_date = snapshots.snapshot_date
where {{ in_scope('changed_cities') }}
group by snapshots.city, reviews.review_id
