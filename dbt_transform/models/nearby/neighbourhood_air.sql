with areas as (
    select * from {{ ref('dim_neighbourhood') }}
),

market as (
    select * from {{ ref('neighbourhood_market') }}
),

centres as (
    select
        city,
        neighbourhood,
        avg(latitude) as latitude,
        avg(longitude) as longitude
    from {{ ref('dim_listing_ever') }}
    group by city, neighbourhood
),

monthly as (
    select
        location_key,
        cast(date_trunc('month', local_date) as date) as month,
        avg(pm2_5) as pm2_5,
        avg(pm10) as pm10,
        count(*) as days
    from {{ ref('location_daily') }}
    where pm2_5 is not null or pm10 is not null
    group by location_key, cast(date_trunc('month', local_date) as date)
),

near as (
    select
        centres.city,
        centres.neighbourhood,
        bands.location_key,
        {{ km_between('centres', 'bands') }} as km
    from centres
    inner join {{ ref('int_location_bands') }} as bands on {{ within_2_km('centres', 'bands') }}
),

-- The locations that may stand for a neighbourhood: those inside it, and those near the centre of its listings.
candidates as (
    select
        inside.city,
        inside.neighbourhood,
        inside.location_key,
        1 as is_inside,
        -- least() skips a null on some warehouses, which would put a neighbourhood with no listing half a world away.
        case when centres.latitude is not null then {{ km_between('centres', 'places') }} end as km
    from {{ ref('location_neighbourhood') }} as inside
    inner join {{ ref('dim_location') }} as places on inside.location_key = places.location_key
    left join centres on inside.city = centres.city and inside.neighbourhood = centres.neighbourhood
    union all
    select
        city,
        neighbourhood,
        location_key,
        0 as is_inside,
        km
    from near
),

reporting as (
    select
        candidates.*,
        monthly.month,
        monthly.pm2_5,
        monthly.pm10,
        monthly.days,
        max(candidates.is_inside) over (
            partition by candidates.city, candidates.neighbourhood, monthly.month
        ) as any_inside
    from candidates
    inner join monthly on candidates.location_key = monthly.location_key
),

-- The near ones count only in a month in which none inside reported.
measured as (
    select
        city,
        neighbourhood,
        month,
        any_inside,
        count(*) as sensors,
        avg(km) as mean_km,
        avg(cast(days as double precision)) as days,
        {{ mean_of('pm2_5') }} as pm2_5,
        {{ mean_of('pm10') }} as pm10
    from reporting
    where is_inside = any_inside
    group by city, neighbourhood, month, any_inside
),

months as (
    select distinct
        month,
        cast(date_trunc('month', {{ add_days('month', 31) }}) as date) - month as days_in_month
    from monthly
),

-- Each city's complete snapshots, by their distance from the middle of each month.
snapshots as (
    select
        snapshots.city,
        snapshots.snapshot_date,
        months.month,
        months.days_in_month,
        row_number() over (
            partition by snapshots.city, months.month
            order by abs({{ days_between('months.month', 'snapshots.snapshot_date') }} - 14), snapshots.snapshot_date
        ) as nearness
    from {{ ref('dim_snapshot') }} as snapshots
    cross join months
    where not snapshots.looks_partial
)

select
    areas.city,
    areas.neighbourhood,
    snapshots.month,
    measured.pm2_5,
    measured.pm10,
    coalesce(measured.sensors, 0) as sensors,
    measured.any_inside = 1 as sensors_are_inside,
    {{ rounded('measured.mean_km') }} as mean_km,
    {{ rounded('measured.days / snapshots.days_in_month') }} as coverage,
    snapshots.snapshot_date,
    coalesce(market.listings, 0) as listings,
    market.median_price,
    market.currency
from areas
inner join snapshots on areas.city = snapshots.city and snapshots.nearness = 1
left join measured
    on areas.city = measured.city and areas.neighbourhood = measured.neighbourhood and snapshots.month = measured.month
left join market
    on
        areas.city = market.city
        and areas.neighbourhood = market.neighbourhood
        and snapshots.snapshot_date = market.snapshot_date
