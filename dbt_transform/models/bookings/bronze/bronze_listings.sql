{{ config(
    materialized='incremental',
    incremental_strategy='replace_changed',
    meta={'scope': 'delivered_listings'},
) }}

{{ distinct_versions('listings') }}
