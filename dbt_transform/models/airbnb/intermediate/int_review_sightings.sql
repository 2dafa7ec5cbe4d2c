{{ config(
    materialized='incremental',
    incremental_strategy='replace_changed',
    meta={'scope': 'changed_cities'},
) }}

with snapshots as (
    select * from {{ source('airbnb', 'snapshots') }}
    where {{ in_scope('changed_cities') }}
),

reviews as (
    select * from {{ source('airbnb', 'reviews') }}
)

-- Keys and dates only. The text stays in the landing table, so that a new snapshot does not rewrite all of it.
select
    snapshots.city,
    reviews.review_id,
    max(reviews.listing_id) as listing_id,
    min(reviews.date_time) as date_time,
    min(reviews.snapshot_date) as first_seen,
    max(reviews.snapshot_date) as last_seen
from reviews
inner join snapshots
    on reviews.partition_id = snapshots.partition_id and reviews.snapshot_date = snapshots.snapshot_date
group by snapshots.city, reviews.review_id
