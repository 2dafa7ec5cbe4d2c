{{ config(
    materialized='incremental',
    incremental_strategy='replace_changed',
    meta={'scope': 'delivered_listings'},
) }}

{% set columns = [
    'listing_id', 'host_id', 'property_type', 'room_type', 'city', 'country', 'accommodates', 'bedrooms', 'bathrooms',
    'price_per_night', 'created_at',
] %}

with delivered as (
    select * from {{ source('staging', 'listings') }}
    where {{ in_scope('delivered_listings') }}
)

-- Each distinct row once. `arrival` is the highest precedence with which it was delivered.
select
    {{ columns | join(', ') }},
    max(precedence) as arrival
from delivered
group by {{ columns | join(', ') }}
