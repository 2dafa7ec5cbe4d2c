{{ config(
    materialized='incremental',
    incremental_strategy='replace_changed',
    meta={'scope': 'delivered_listings'},
) }}

{{ newest_versions('listings', ref('bronze_listings')) }}
