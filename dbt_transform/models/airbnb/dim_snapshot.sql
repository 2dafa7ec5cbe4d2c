with snapshots as (
    select * from {{ ref('int_snapshots') }}
),

-- For each snapshot, the date of the one before, and the most listings within 400 days on either side.
neighbours as (
    select
        one.city,
        one.snapshot_date,
        max(case when other.snapshot_date < one.snapshot_date then other.snapshot_date end) as date_before,
        max(
            case
                when {{ days_between('other.snapshot_date', 'one.snapshot_date') }} between 1 and 400
                    then other.listings
            end
        ) as most_before,
        max(
            case
                when {{ days_between('one.snapshot_date', 'other.snapshot_date') }} between 1 and 400
                    then other.listings
            end
        ) as most_after
    from snapshots as one
    inner join snapshots as other on one.city = other.city
    group by one.city, one.snapshot_date
)

select
    snapshots.city,
    snapshots.snapshot_date,
    snapshots.is_newest,
    snapshots.country_code,
    snapshots.currency,
    snapshots.price_basis,
    snapshots.calendar_prices,
    -- True for a dip in listings that recovers, or that no later snapshot has confirmed. A fall that lasts is real.
    coalesce(
        snapshots.listings < 0.7 * neighbours.most_before
        and snapshots.listings < 0.7 * coalesce(neighbours.most_after, neighbours.most_before)
        and (neighbours.most_after is not null or snapshots.listings < 0.7 * previous.listings),
        false
    ) as looks_partial,
    snapshots.listings,
    snapshots.listings_form,
    snapshots.calendar_nights,
    snapshots.calendar_orphans,
    snapshots.reviews,
    snapshots.latitude,
    snapshots.longitude,
    snapshots.stay_nights,
    snapshots.short_term_nights,
    snapshots.requires_license
from snapshots
inner join neighbours on snapshots.city = neighbours.city and snapshots.snapshot_date = neighbours.snapshot_date
left join snapshots as previous on neighbours.city = previous.city and neighbours.date_before = previous.snapshot_date
