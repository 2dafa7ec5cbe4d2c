{{ config(materialized='table') }}

with events as (
    select
        calendars.*,
        names.listing_id as current_listing_id,
        names.listing_name as current_listing_name
    from {{ source('staging', 'calendars') }} as calendars
    inner join {{ ref('int_listing_names') }} as names on calendars.listing_id = names.delivered_id
),

bookings as {{ not_materialized() }} (
    select * from {{ ref('silver_bookings') }}
),

-- A feed speaks for the nights from the day when it was made, or from its first event.
feeds as (
    select
        export_id,
        current_listing_id,
        publisher_id,
        made_at,
        max(precedence) as precedence,
        least(cast(made_at as date), min(first_night)) as speaks_from
    from events
    group by export_id, current_listing_id, publisher_id, made_at
),

-- So an older feed of the same company holds only until a newer one takes over.
successions as (
    select
        export_id,
        coalesce(min(speaks_from) over (
            partition by current_listing_id, publisher_id order by made_at desc, precedence desc, export_id desc
            rows between unbounded preceding and 1 preceding
        ), {{ far_future() }}) as holds_until
    from feeds
),

-- Of a reservation that is among the bookings, those know best.
spans as (
    select
        events.current_listing_id as listing_id,
        events.current_listing_name as listing_name,
        events.kind,
        events.first_night,
        {{ days_between('events.first_night', 'least(events.ends_on, successions.holds_until)') }} as nights
    from events
    inner join successions on events.export_id = successions.export_id
    left join bookings on events.booking_id = bookings.booking_id and bookings.status_kind != 'not_booked'
    where bookings.booking_id is null
),

offsets as (
    select numbers.n from ({{ numbers(4) }}) as numbers
    where numbers.n < (select max(spans.nights) from spans)
),

nights as (
    select
        spans.listing_id,
        spans.listing_name,
        {{ add_days('spans.first_night', 'offsets.n') }} as night,
        max(case when spans.kind = 'reserved' then 1 else 0 end) as is_reserved
    from spans
    inner join offsets on spans.nights > offsets.n
    group by spans.listing_id, spans.listing_name, {{ add_days('spans.first_night', 'offsets.n') }}
)

-- A night that a stay has is neither of these.
select
    nights.listing_id,
    nights.listing_name,
    cast(date_trunc('month', nights.night) as date) as month,
    {{ count_where('nights.is_reserved = 1') }} as nights_reserved,
    {{ count_where('nights.is_reserved = 0') }} as nights_blocked
from nights
left join bookings
    on
        nights.listing_id = bookings.listing_id
        and nights.night >= bookings.check_in
        and nights.night < bookings.check_out
        and bookings.status_kind = 'stay'
where bookings.booking_id is null
group by nights.listing_id, nights.listing_name, cast(date_trunc('month', nights.night) as date)
