with pairs as (
    {{ sensors_near(ref('dim_listing'), ['city', 'listing_id']) }}
),

measured as (
    select
        location_key,
        {{ mean_of('pm2_5') }} as pm2_5,
        {{ mean_of('pm10') }} as pm10,
        count(coalesce(pm2_5, pm10)) as days
    from {{ ref('location_daily') }}
    group by location_key
),

held as (
    select count(distinct local_date) as days from {{ ref('location_daily') }}
    where pm2_5 is not null or pm10 is not null
),

ranked as (
    select
        *,
        row_number() over (partition by city, listing_id order by km, location_key) as nearness
    from pairs
)

select
    ranked.city,
    ranked.listing_id,
    ranked.location_key,
    ranked.nearness,
    {{ rounded('ranked.km') }} as km,
    measured.pm2_5,
    measured.pm10,
    measured.days,
    {{ rounded(as_float('measured.days') ~ ' / held.days') }} as coverage
from ranked
inner join measured on ranked.location_key = measured.location_key
cross join held
where ranked.nearness <= 5
