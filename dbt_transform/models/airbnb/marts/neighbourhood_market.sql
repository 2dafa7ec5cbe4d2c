{{ config(materialized='incremental', unique_key='city') }}

{{ market(['neighbourhood']) }}
