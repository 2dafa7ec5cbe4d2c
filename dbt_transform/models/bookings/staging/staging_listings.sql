{{ config(alias='listings', meta={'rows_of': 'bookings_listings'}) }}

select
    {{ sent_columns('listings') | join(', ') }},
    delivery
from {{ source('staging', 'listings') }}
