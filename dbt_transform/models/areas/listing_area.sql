{{ config(materialized='view', tags=['airbnb']) }}

select
    layer,
    city,
    snapshot_date,
    listing_id,
    area_id,
    is_certain
from {{ ref('int_listing_areas') }}
where is_inside
