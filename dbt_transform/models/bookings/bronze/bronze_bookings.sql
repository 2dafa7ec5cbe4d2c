{{ config(
    materialized='incremental',
    incremental_strategy='replace_changed',
    meta={'scope': 'delivered_bookings'},
) }}

{{ distinct_versions('bookings') }}
