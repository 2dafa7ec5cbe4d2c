{{ config(meta={'is_counted': false}) }}

with versions as (
    select * from {{ ref('bronze_bookings') }}
),

earnings as (
    select * from {{ ref('int_earnings') }}
),

settings as (
    select * from {{ source('bookkeeping', 'settings') }}
    where source = 'bookings'
),

-- `nightly` or `total`, as the operator has stated. Amounts that nobody was asked about are nightly.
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

-- The currency that a sign such as `$` stands for in the reservations, if the earnings show just one.
signs as (
    select
        currency_sign,
        max(currency) as currency
    from earnings
    where currency_sign is not null
    group by currency_sign
    having count(distinct currency) = 1
),

explained as (
    select
        versions.*,
        coalesce(versions.amount_is, amounts.amount_is) = 'total' as amount_is_total,
        coalesce(own_statuses.status_kind, versions.status_kind, 'unknown') as kind,
        coalesce(names.listing_id, versions.listing_id) as current_listing_id,
        coalesce(names.listing_name, versions.listing_name) as current_listing_name,
        coalesce(signs.currency, versions.currency) as stated_currency
    from versions
    cross join amounts
    left join own_statuses on versions.status_key = own_statuses.status_key
    left join {{ ref('int_listing_names') }} as names on versions.listing_id = names.delivered_id
    left join signs on case when versions.layout = 'reservations' then versions.currency end = signs.currency_sign
),

-- The earnings say what a stay has brought in. They also say when it is, unless its reservation is newer.
combined as (
    select
        explained.booking_id,
        coalesce(newer.listing_id, explained.current_listing_id, paid.listing_id) as listing_id,
        coalesce(explained.booking_date, paid.booking_date) as booking_date,
        coalesce({{ days_between('newer.check_in', 'newer.check_out') }}, explained.nights_booked) as nights_booked,
        coalesce(paid.amount, explained.booking_amount) as booking_amount,
        paid.booking_id is not null or explained.amount_is_total as amount_is_total,
        coalesce(paid.cleaning_fee, explained.cleaning_fee) as cleaning_fee,
        coalesce(paid.service_fee, explained.service_fee) as service_fee,
        explained.booking_status,
        explained.created_at,
        case when newer.is_stay and explained.kind = 'not_booked' then 'stay' else explained.kind end as kind,
        coalesce(paid.currency, explained.stated_currency) as currency,
        coalesce(newer.check_in, explained.check_in) as check_in,
        coalesce(newer.check_out, explained.check_out) as check_out,
        coalesce(newer.listing_name, explained.current_listing_name, paid.listing_name) as listing_name,
        case when paid.booking_id is null then explained.layout else 'earnings' end as layout,
        explained.arrival
    from explained
    left join earnings as paid on explained.booking_id = paid.booking_id
    left join earnings as newer on explained.booking_id = newer.booking_id and newer.is_newer
    union all
    select
        booking_id,
        listing_id,
        booking_date,
        case when is_stay then {{ days_between('check_in', 'check_out') }} end as nights_booked,
        amount as booking_amount,
        true as amount_is_total,
        cleaning_fee,
        service_fee,
        cast(null as varchar) as booking_status,
        cast(coalesce(booking_date, cast('1970-01-01' as date)) as timestamp) as created_at,
        case when is_stay then 'stay' else 'money_only' end as kind,
        currency,
        check_in,
        check_out,
        listing_name,
        'earnings' as layout,
        0 as arrival
    from earnings
    where not is_known
)

select
    booking_id,
    listing_id,
    booking_date,
    cast(nights_booked as bigint) as nights_booked,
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
    layout,
    arrival
from combined
