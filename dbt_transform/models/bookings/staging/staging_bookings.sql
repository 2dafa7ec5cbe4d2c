{{ config(alias='bookings', meta={'rows_of': 'bookings_bookings'}) }}

select
    {{ sent_columns('bookings') | join(', ') }},
    delivery
from {{ source('staging', 'bookings') }}
