{{ config(alias='hosts', meta={'rows_of': 'bookings_hosts'}) }}

select
    {{ sent_columns('hosts') | join(', ') }},
    delivery
from {{ source('staging', 'hosts') }}
