-- The average price of an available entire home on a Saturday. Absurd prices are left out.
-- room_type prices another kind.
with homes as (
    select listing_id
    from fact_listing_snapshot
    where city = :city and snapshot_date = :snapshot and not price_is_outlier
        and room_type = coalesce(cast(:room_type as varchar), 'Entire home/apt')
        and {% include 'parts/segment.sql' %}
),

saturdays as (
    select count(nights.price) as nights, avg(cast(nights.price as double precision)) as price
    from fact_calendar_history as nights
    inner join dim_date on nights.date_time = dim_date.date_time
    where nights.city = :city and nights.snapshot_date = :snapshot and nights.available and dim_date.dayofweek = 6
        and nights.listing_id in (select listing_id from homes)
),

able as (
    select max(snapshot_date) as newest, count(*) as held
    from dim_snapshot
    where city = :city and calendar_prices = 'nightly'
)

select
    asked.city,
    asked.snapshot_date,
    cast(:neighbourhood as varchar) as neighbourhood,
    round(cast(saturdays.price as decimal(28, 8)), 2) as mean_saturday_price,
    asked.currency,
    saturdays.nights,
    asked.looks_partial,
    case
        when asked.calendar_prices = 'nightly' and saturdays.nights = 0
            then 'No ' || coalesce(lower(cast(:room_type as varchar)), 'entire home')
                || ' here is available and priced on a Saturday.'
        when asked.calendar_prices = 'nightly' then null
        else
            case asked.calendar_prices
                when 'constant' then 'No nightly prices: this calendar has one price per listing. '
                when 'absent' then 'No nightly prices: this calendar has no prices. '
                else 'No nightly prices: this snapshot has no calendar. '
            end
            || case
                when able.held = 0 then 'No snapshot held has them; they were published until 2023-09.'
                else 'Try --param snapshot=' || cast(able.newest as varchar)
            end
    end as note
from dim_snapshot as asked
cross join saturdays
cross join able
where asked.city = :city and asked.snapshot_date = :snapshot
