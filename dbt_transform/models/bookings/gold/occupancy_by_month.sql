{{ config(materialized='view') }}

with stay_months as (
    select * from {{ ref('int_stay_months') }}
    where listing_id is not null
),

listings as (
    select
        listing_id,
        min(month) as first_month,
        max(month) as last_month
    from stay_months
    group by listing_id
),

span as (
    select
        min(first_month) as first_month,
        {{ month_number('max(last_month)') }} - {{ month_number('min(first_month)') }} as later_months
    from listings
),

numbers as (
    {{ numbers(4) }}
),

-- Every month from the first stay to the last, also those without one.
months as (
    select
        {{ month_after('span.first_month', 'numbers.n') }} as month,
        {{ month_after('span.first_month', '(numbers.n + 1)') }} as next_month
    from span
    inner join numbers on span.later_months >= numbers.n
),

-- Bookings do not say when a listing was on offer. It counts from its first stay until a year after its last.
offered as (
    select
        months.month,
        count(listings.listing_id) as listings,
        count(listings.listing_id) * {{ days_between('months.month', 'months.next_month') }} as nights_available
    from months
    left join listings
        on months.month >= listings.first_month and months.month <= {{ month_after('listings.last_month', 12) }}
    group by months.month, months.next_month
),

booked as (
    select
        month,
        sum(nights) as nights
    from stay_months
    group by month
)

select
    offered.month,
    offered.listings,
    cast(offered.nights_available as bigint) as nights_available,
    cast(coalesce(booked.nights, 0) as bigint) as nights,
    {{ rounded('cast(coalesce(booked.nights, 0) as double precision) / nullif(offered.nights_available, 0)', 4) }}
        as occupancy
from offered
left join booked on offered.month = booked.month
