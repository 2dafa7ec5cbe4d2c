{{ config(materialized='view') }}

-- Inside Airbnb's model: half of all stays are reviewed, and no home is let for more than 70% of the year.
with modelled as (
    select
        *,
        2 * number_of_reviews_ltm * greatest(stay_nights, coalesce(minimum_nights, 0)) as uncapped_nights
    from {{ ref('int_listings') }}
),

capped as (
    select
        *,
        cast(round(case when uncapped_nights > 255 then 255 else uncapped_nights end) as bigint) as estimated_nights
    from modelled
)

select
    city,
    snapshot_date,
    looks_partial,
    listing_id,
    host_id,
    neighbourhood_group as district,
    neighbourhood,
    latitude,
    longitude,
    room_type,
    sound_price as price,
    price_is_absurd as price_is_outlier,
    currency,
    price_basis,
    published_price,
    quote_nights,
    minimum_nights,
    stay,
    availability_365,
    number_of_reviews,
    number_of_reviews_ltm,
    first_review,
    last_review,
    rating,
    license,
    license_status,
    license_number,
    estimated_nights,
    {{ estimated_revenue('estimated_nights', 'sound_price') }} as estimated_revenue,
    host_name as host_name_then
from capped
