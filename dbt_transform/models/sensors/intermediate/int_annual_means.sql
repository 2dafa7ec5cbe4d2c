{{ config(materialized='ephemeral') }}

-- The days of cities, which have no location_key, and of locations, which have nothing else.
with days as (
    select
        cast(null as bigint) as location_key,
        city,
        state,
        country_code,
        local_date,
        pm2_5,
        pm10,
        pm2_5_over_who,
        pm2_5_over_eu_2030,
        pm10_over_who,
        pm10_over_eu,
        pm10_over_eu_2030
    from {{ ref('city_daily') }}
    union all
    select
        location_key,
        null as city,
        null as state,
        null as country_code,
        local_date,
        pm2_5,
        pm10,
        pm2_5_over_who,
        pm2_5_over_eu_2030,
        pm10_over_who,
        pm10_over_eu,
        pm10_over_eu_2030
    from {{ ref('location_daily') }}
),

years as (
    select
        location_key,
        city,
        state,
        country_code,
        {{ part_of('year', 'local_date') }} as year,
        {{ mean_of('pm2_5') }} as pm2_5_of_days_held,
        count(pm2_5) as pm2_5_days,
        {{ count_if_known('pm2_5_over_who', 'pm2_5') }} as pm2_5_days_over_who,
        {{ count_if_known('pm2_5_over_eu_2030', 'pm2_5') }} as pm2_5_days_over_eu_2030,
        {{ mean_of('pm10') }} as pm10_of_days_held,
        count(pm10) as pm10_days,
        {{ count_if_known('pm10_over_who', 'pm10') }} as pm10_days_over_who,
        {{ count_if_known('pm10_over_eu', 'pm10') }} as pm10_days_over_eu,
        {{ count_if_known('pm10_over_eu_2030', 'pm10') }} as pm10_days_over_eu_2030,
        max(case when mod({{ part_of('year', 'local_date') }}, 4) = 0 then 366 else 365 end) as days_in_year
    from days
    group by location_key, city, state, country_code, {{ part_of('year', 'local_date') }}
),

-- A year has a mean only if 75% of its days have one.
annual_means as (
    select
        *,
        case when pm2_5_days >= 0.75 * days_in_year then pm2_5_of_days_held end as pm2_5,
        case when pm10_days >= 0.75 * days_in_year then pm10_of_days_held end as pm10
    from years
)

select
    *,
    {{ over_annual_limits() }}
from annual_means
