{{ config(
    materialized='incremental',
    incremental_strategy='replace_changed',
    meta={'scope': 'changed_cities'},
) }}

-- The description of `price_is_outlier` in models.yml states these rules.
with listings as {{ not_materialized() }} (
    select
        city,
        snapshot_date,
        listing_id,
        coalesce(room_type, 'Entire home/apt') as room_type,
        cast(price as double precision) as price,
        cast(accommodates as double precision) as guests,
        bathrooms
    from {{ source('airbnb', 'listings') }}
    where price > 0 and {{ in_scope('changed_cities') }}
),

medians as (
    select
        city,
        snapshot_date,
        room_type,
        percentile_cont(0.5) within group (order by price) as median_price
    from listings
    group by city, snapshot_date, room_type
),

-- Most of a city's hotel rooms may have the same absurd price, so no room's typical price is above an entire home's.
typical as (
    select
        own.city,
        own.snapshot_date,
        own.room_type,
        least(own.median_price, coalesce(homes.median_price, own.median_price)) as price
    from medians as own
    left join medians as homes
        on own.city = homes.city and own.snapshot_date = homes.snapshot_date and homes.room_type = 'Entire home/apt'
),

-- A price as a multiple of the typical one can be compared across inflation, seasons and a change of currency.
multiples as (
    select
        listings.city,
        listings.snapshot_date,
        listings.listing_id,
        listings.price,
        listings.price / typical.price as multiple,
        listings.room_type = 'Entire home/apt' and listings.guests is null as may_be_large,
        case
            when listings.room_type = 'Entire home/apt'
                then least(8, greatest(1, coalesce(listings.guests, 0) / 4, coalesce(listings.bathrooms, 0) - 1))
            else 1
        end as size_factor
    from listings
    inner join typical
        on
            listings.city = typical.city
            and listings.snapshot_date = typical.snapshot_date
            and listings.room_type = typical.room_type
),

ranked as (
    select
        *,
        row_number() over (partition by city, listing_id order by multiple) as cheapness,
        count(*) over (partition by city, listing_id) as sightings
    from multiples
),

-- A listing's usual multiple is its median over all snapshots, and of two middle ones the lower.
with_usual as (
    select
        *,
        max(case when 2 * cheapness <= sightings + 1 then multiple end) over (partition by city, listing_id)
            as usual_multiple
    from ranked
)

select
    city,
    snapshot_date,
    listing_id,
    multiple > case when may_be_large then 50 else 20 * size_factor end
    or (multiple > 10 * size_factor and price in (9999, 99999, 999999, 9999999))
    or (multiple > 3 * size_factor and multiple > 5 * usual_multiple) as price_is_outlier
from with_usual

union all

-- Every listing has a row, so that views need no left join to this table. Where DuckDB 2.0.1 can tell that the right
-- side of such a join is empty, it takes the sums over the join for zero.
select
    city,
    snapshot_date,
    listing_id,
    false as price_is_outlier
from {{ source('airbnb', 'listings') }}
where coalesce(price, 0) = 0 and {{ in_scope('changed_cities') }}
