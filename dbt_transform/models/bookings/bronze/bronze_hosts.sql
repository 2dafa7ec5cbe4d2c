{{ config(
    materialized='incremental',
    incremental_strategy='replace_changed',
    meta={'scope': 'delivered_hosts'},
) }}

{% set columns = [
    'host_id', 'host_name', 'host_since', 'is_superhost', 'response_rate', 'created_at',
] %}

with delivered as (
    select * from {{ source('staging', 'hosts') }}
    where {{ in_scope('delivered_hosts') }}
)

-- Each distinct row once. `arrival` is the highest precedence with which it was delivered.
select
    {{ columns | join(', ') }},
    max(precedence) as arrival
from delivered
group by {{ columns | join(', ') }}
