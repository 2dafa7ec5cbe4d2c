{{ config(
    materialized='incremental',
    incremental_strategy='replace_changed',
    meta={'scope': 'delivered_bookings'},
) }}

{{ newest_versions('bookings', ref('bronze_bookings')) }}
