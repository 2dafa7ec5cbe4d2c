{{ config(
    materialized='incremental',
    incremental_strategy='replace_changed',
    meta={'scope': 'changed_cities'},
) }}

with delivered as (
    select * from {{ ref('int_snapshots') }}
    where {{ in_scope('changed_cities') }}
),

listings as {{ not_materialized() }} (
    select
        city,
        snapshot_date,
        listing_id,
        scrape_source
    from {{ source('airbnb', 'listings') }}
    where {{ in_scope('changed_cities') }}
),

carried_over as (
    select
        city,
        snapshot_date,
        case
            when count(scrape_source) > 0 then {{ count_where("scrape_source = 'previous scrape'") }}
        end as listings_carried_over
    from listings
    group by city, snapshot_date
),

snapshots as (
    select
        delivered.*,
        carried_over.listings_carried_over,
        -- A fall counts if it leaves at most this share of the listings.
        case when carried_over.listings_carried_over = 0 then 0.95 else 0.9 end as dip_share,
        row_number() over (partition by delivered.city order by delivered.snapshot_date) as sequence_number
    from delivered
    left join carried_over
        on delivered.city = carried_over.city and delivered.snapshot_date = carried_over.snapshot_date
),

-- Each snapshot with every pair of clearly larger ones around it. Two partial scrapes may follow each other, so the
-- pair need not be its neighbours. It is under a year apart, so that a yearly peak makes no dip of the other seasons.
dips as (
    select
        dip.city,
        dip.snapshot_date,
        earlier.snapshot_date as date_before,
        later.snapshot_date as date_after,
        earlier.listings - dip.listings as fall
    from snapshots as dip
    inner join snapshots as earlier
        on
            dip.city = earlier.city
            and dip.snapshot_date > earlier.snapshot_date
            and dip.listings <= dip.dip_share * earlier.listings
    inner join snapshots as later
        on
            dip.city = later.city
            and dip.snapshot_date < later.snapshot_date
            and dip.listings <= dip.dip_share * later.listings
    where
        later.sequence_number = earlier.sequence_number + 2
        or {{ days_between('earlier.snapshot_date', 'later.snapshot_date') }} <= 300
),

dip_days as (
    {% for day in ['date_before', 'snapshot_date', 'date_after'] %}
        select
            *,
            {{ day }} as seen_on
        from dips
        {{ 'union all' if not loop.last }}
    {% endfor %}
),

-- The listings that are there before and after a dip, but not in it.
comebacks as (
    select
        dips.city,
        dips.snapshot_date,
        dips.date_before,
        dips.date_after,
        dips.fall,
        listings.listing_id
    from dip_days as dips
    inner join listings on dips.city = listings.city and dips.seen_on = listings.snapshot_date
    -- This shows a warehouse that few snapshots are needed, or it may hash them all.
    where
        listings.snapshot_date >= (select min(few.date_before) from dips as few)
        and listings.snapshot_date <= (select max(few.date_after) from dips as few)
    group by dips.city, dips.snapshot_date, dips.date_before, dips.date_after, dips.fall, listings.listing_id
    having count(*) = 2 and {{ count_where('listings.snapshot_date = dips.snapshot_date') }} = 0
),

comeback_counts as (
    select
        city,
        snapshot_date,
        fall,
        count(*) as listings_back
    from comebacks
    group by city, snapshot_date, date_before, date_after, fall
),

recovered as (
    select distinct
        city,
        snapshot_date
    from comeback_counts
    where listings_back >= 5 and 2 * listings_back >= fall
),

judged as (
    select
        snapshots.*,
        case
            when snapshots.partial_by_setting then 'setting'
            when not snapshots.partial_by_setting then null
            when recovered.city is not null then 'listings came back'
            -- Nothing can have come back yet, so the way in which it was scraped is the only evidence.
            when
                snapshots.is_newest
                and snapshots.listings_carried_over = 0
                and coalesce(previous.listings_carried_over > 0, true)
                and snapshots.listings <= snapshots.dip_share * previous.listings
                and {{ days_between('previous.snapshot_date', 'snapshots.snapshot_date') }} <= 400
                then 'nothing carried over'
        end as partial_reason
    from snapshots
    left join recovered on snapshots.city = recovered.city and snapshots.snapshot_date = recovered.snapshot_date
    left join snapshots as previous
        on snapshots.city = previous.city and snapshots.sequence_number = previous.sequence_number + 1
),

complete as (
    select
        city,
        snapshot_date,
        listings,
        lag(snapshot_date) over (partition by city order by snapshot_date) as date_before
    from judged
    where partial_reason is null
),

-- How many listings make a change of coverage. More are found late after a long gap, whatever the scrape does.
steps as (
    select
        *,
        greatest(10, listings * greatest(0.03, 0.02 + {{ days_between('date_before', 'snapshot_date') }} / 10000.0))
            as many
    from complete
    where date_before is not null
),

lifetimes as (
    select
        city,
        listing_id,
        min(first_seen) as first_seen,
        max(last_seen) as last_seen,
        min(reviewed_by) as reviewed_by
    from {{ ref('int_listing_sightings') }}
    where {{ in_scope('changed_cities') }}
    group by city, listing_id
),

found_late as (
    select
        steps.city,
        steps.snapshot_date,
        lifetimes.last_seen,
        count(*) over (partition by steps.city, steps.snapshot_date) >= steps.many as has_widened
    from lifetimes
    inner join steps
        on
            lifetimes.city = steps.city
            and lifetimes.first_seen > steps.date_before
            and lifetimes.first_seen <= steps.snapshot_date
    where lifetimes.reviewed_by < steps.date_before
),

coverage as (
    select
        steps.city,
        steps.snapshot_date as changed_on,
        case
            when {{ count_where('found_late.snapshot_date = steps.snapshot_date') }} > 0 then 'widened'
            when
                {{ count_where(
                    'found_late.last_seen >= steps.date_before and found_late.last_seen < steps.snapshot_date'
                ) }} >= steps.many
                then 'narrowed'
        end as coverage_change
    from steps
    inner join found_late on steps.city = found_late.city and found_late.has_widened
    group by steps.city, steps.snapshot_date, steps.many
),

covered as (
    select
        judged.*,
        coverage.coverage_change
    from judged
    left join coverage on judged.city = coverage.city and judged.snapshot_date = coverage.changed_on
)

select
    city,
    snapshot_date,
    is_newest,
    coalesce(
        snapshot_date >= max(case when partial_reason is null then snapshot_date end) over (partition by city), true
    ) as is_current,
    country_code,
    currency,
    price_basis,
    why_no_prices,
    calendar_prices,
    partial_reason is not null as looks_partial,
    cast(partial_reason as varchar) as partial_reason,
    coverage_change is not null as coverage_changed,
    cast(coverage_change as varchar) as coverage_change,
    listings,
    listings_carried_over,
    listings_form,
    calendar_nights,
    calendar_orphans,
    reviews,
    latitude,
    longitude,
    stay_nights,
    short_term_nights,
    requires_license,
    coalesce(short_term_nights, 28) as short_let_under_nights
from covered
