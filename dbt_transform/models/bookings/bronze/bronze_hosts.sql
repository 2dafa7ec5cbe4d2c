{{ config(
    materialized='incremental',
    incremental_strategy='replace_changed',
    meta={'scope': 'delivered_hosts'},
) }}

{{ distinct_versions('hosts') }}
