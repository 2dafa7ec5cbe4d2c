{{ config(
    materialized='incremental',
    incremental_strategy='replace_changed',
    meta={'scope': 'delivered_hosts'},
) }}

{{ newest_versions('hosts', ref('bronze_hosts')) }}
