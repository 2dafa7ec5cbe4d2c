with versions as (
    select * from {{ ref('bronze_bookings') }}
),

-- `nightly` or `total`, as chosen with --amount-is.
amounts as (
    select max(setting) as amount_is from {{ source('bookkeeping', 'settings') }}
    where source = 'bookings' and name = 'amount_is'
)

select
    versions.booking_id,
    versions.listing_id,
    versions.booking_date,
    versions.nights_booked,
    versions.booking_amount,
    cast(
        case
            when amounts.amount_is = 'total' then versions.booking_amount
            else {{ multiply('versions.nights_booked', 'versions.booking_amount', 2) }}
        end as decimal(18, 2)
    ) as total_amount,
    versions.cleaning_fee,
    versions.service_fee,
    lower(trim(versions.booking_status)) as booking_status,
    coalesce({{ trimmer('versions.booking_status') }} in ('CANCELLED', 'CANCELED'), false) as is_cancelled,
    versions.created_at,
    versions.arrival
from versions
cross join amounts
