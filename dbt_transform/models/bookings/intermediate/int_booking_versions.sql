with versions as (
    select * from {{ ref('bronze_bookings') }}
),

settings as (
    select * from {{ source('bookkeeping', 'settings') }}
    where source = 'bookings'
),

-- `nightly` or `total`, as the operator has stated.
amounts as (
    select max(setting) as amount_is from settings
    where name = 'amount_is'
),

-- The setting [bookings.statuses].
own_statuses as (
    select
        scope as status_key,
        setting as status_kind
    from settings
    where name = 'status_kind'
),

explained as (
    select
        versions.*,
        coalesce(versions.amount_is, amounts.amount_is) = 'total' as amount_is_total,
        coalesce(own_statuses.status_kind, versions.status_kind, 'unknown') as kind
    from versions
    cross join amounts
    left join own_statuses on versions.status_key = own_statuses.status_key
)

select
    booking_id,
    listing_id,
    booking_date,
    nights_booked,
    booking_amount,
    cast(
        case
            when amount_is_total then booking_amount
            else {{ multiply('nights_booked', 'booking_amount', 2) }}
        end as decimal(18, 2)
    ) as total_amount,
    cleaning_fee,
    service_fee,
    lower(trim(booking_status)) as booking_status,
    kind = 'cancelled' as is_cancelled,
    created_at,
    kind as status_kind,
    currency,
    check_in,
    check_out,
    listing_name,
    arrival
from explained
