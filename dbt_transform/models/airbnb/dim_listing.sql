{{ config(materialized='view') }}

select
    city,
    snapshot_date,
    listing_id,
    {{ listing_attributes() }}
from {{ ref('int_listings') }}
where is_newest
