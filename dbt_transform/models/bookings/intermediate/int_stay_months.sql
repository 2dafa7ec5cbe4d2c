with stays as (
    select
        booking_id,
        listing_id,
        currency,
        check_in,
        check_out,
        nights_booked,
        total_amount,
        {{ month_number(add_days('check_out', -1)) }} - {{ month_number('check_in') }} as later_months
    from {{ ref('silver_bookings') }}
    where status_kind = 'stay' and check_in is not null and check_out is not null
),

offsets as (
    select numbers.n from ({{ numbers(4) }}) as numbers
    where numbers.n = 0 or numbers.n <= (select max(stays.later_months) from stays)
),

-- Each stay in each month in which it has a night. A stay of no nights has the month of its check-in.
months as (
    select
        stays.*,
        {{ month_after('stays.check_in', 'offsets.n') }} as month,
        {{ month_after('stays.check_in', '(offsets.n + 1)') }} as next_month
    from stays
    inner join offsets on offsets.n <= greatest(stays.later_months, 0)
),

progress as (
    select
        *,
        {{ days_between('check_in', 'greatest(check_in, month)') }} as nights_before,
        {{ days_between('check_in', 'least(check_out, next_month)') }} as nights_by_end
    from months
),

-- Running totals are rounded, and not each month's part, so that the parts add up to the cent.
earned as (
    select
        *,
        case
            when nights_before = 0 then 0
            else {{ rounded('cast(total_amount as double precision) * nights_before / nights_booked') }}
        end as earned_before,
        case
            when nights_by_end = nights_booked then total_amount
            else {{ rounded('cast(total_amount as double precision) * nights_by_end / nights_booked') }}
        end as earned_by_end
    from progress
)

select
    booking_id,
    listing_id,
    currency,
    month,
    cast(nights_by_end - nights_before as bigint) as nights,
    cast(earned_by_end - earned_before as decimal(18, 2)) as revenue
from earned
