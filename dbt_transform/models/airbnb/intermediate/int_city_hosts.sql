{{ config(
    materialized='incremental',
    incremental_strategy='replace_changed',
    meta={'scope': 'changed_cities'},
) }}

with listings as (
    select
        *,
        snapshot_date = max(snapshot_date) over (partition by city, listing_id) as is_last_sighting
    from {{ ref('int_listings') }}
    where {{ in_scope('changed_cities') }}
),

sightings as (
    select
        city,
        host_id,
        host_name,
        host_since,
        host_is_superhost,
        host_response_rate_pct,
        host_acceptance_rate_pct,
        snapshot_date,
        min(snapshot_date) over (partition by city, host_id) as first_seen,
        sum(case when is_current and is_last_sighting then 1 else 0 end) over (partition by city, host_id) as listings,
        row_number() over (partition by city, host_id order by snapshot_date desc, listing_id asc) as age
    from listings
    where host_id is not null
)

select
    city,
    host_id,
    host_name,
    host_since,
    host_is_superhost,
    host_response_rate_pct,
    host_acceptance_rate_pct,
    cast(listings as bigint) as listings,
    first_seen,
    snapshot_date as last_seen
from sightings
where age = 1
