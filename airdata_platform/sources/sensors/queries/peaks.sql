-- The days of a city's or a location's highest raw PM, in µg/m³, with the highest hour and how widely it was seen.
-- :location A location_id, in place of a city. Default: null
-- :top (number) How many days to give. Default: 10
with places as (
    select location_key, location_id from dim_location
    where
        (cast(:location as bigint) is null or location_id = :location)
        and (cast(:city as varchar) is null or city = :city)
        and (cast(:state as varchar) is null or state = :state)
        and (cast(:country as varchar) is null or country_code = :country)
),

-- A city leaves out a location's own peak, as city_daily does.
location_days as (
    select
        location_key,
        local_date,
        case
            when :pollutant = 'pm2_5' and (not pm2_5_is_local_peak or cast(:location as bigint) is not null) then pm2_5
            when :pollutant = 'pm10' and (not pm10_is_local_peak or cast(:location as bigint) is not null) then pm10
        end as daily_mean
    from location_daily
    inner join places using (location_key)
    where local_date between :start and :end
),

left_out as (
    select sensor_id, location_key, local_date from sensor_flag
    where pollutant = :pollutant and (flag != 'local_peak' or cast(:location as bigint) is null)
),

location_hours as (
    select
        hours.location_key,
        hours.local_date,
        hours.local_hour,
        hours.hour_utc,
        avg(case when :pollutant = 'pm2_5' then hours.pm2_5 else hours.pm10 end) as hourly_mean,
        max(case when hours.is_lower_bound then 1 else 0 end) as saturated
    from fact_concentration as hours
    inner join places on hours.location_key = places.location_key
    left join left_out
        on
            hours.sensor_id = left_out.sensor_id
            and hours.location_key = left_out.location_key
            and hours.local_date = left_out.local_date
    where
        hours.local_date between :start and :end
        and hours.is_complete
        and not coalesce(hours.is_indoor, false)
        and not case when :pollutant = 'pm2_5' then hours.pm2_5_stuck else hours.pm10_stuck end
        and left_out.sensor_id is null
    group by hours.location_key, hours.local_date, hours.local_hour, hours.hour_utc
),

-- A city's hour is the median of its locations, so that smoke at one of them is not the city's peak.
hours as (
    select
        local_date,
        local_hour,
        hour_utc,
        percentile_cont(0.5) within group (order by hourly_mean) as peak
    from location_hours
    where hourly_mean is not null
    group by local_date, local_hour, hour_utc
),

-- One row for a day, or a single episode would fill the list.
ranked_in_day as (
    select
        *,
        row_number() over (partition by local_date order by cast(peak as decimal(28, 8)) desc, hour_utc) as place_in_day
    from hours
),

days as (
    select local_date, avg(daily_mean) as day_mean from location_days
    group by local_date
),

ranked as (
    select
        ranked_in_day.*,
        days.day_mean,
        row_number() over (
            order by
                cast(case when :rank_by = 'day' then days.day_mean else peak end as decimal(28, 8)) desc,
                ranked_in_day.local_date
        ) as place
    from ranked_in_day
    inner join days on ranked_in_day.local_date = days.local_date
    where place_in_day = 1 and (:rank_by = 'hour' or days.day_mean is not null)
)

select
    ranked.place,
    ranked.local_date,
    ranked.local_hour,
    ranked.hour_utc,
    cast(:pollutant as varchar) as pollutant,
    round(cast(ranked.peak as decimal(28, 8)), 1) as peak,
    round(cast(max(seen.hourly_mean) as decimal(28, 8)), 1) as highest_location,
    round(cast(ranked.day_mean as decimal(28, 8)), 1) as day_mean,
    count(seen.hourly_mean) as locations,
    count(case when 2 * seen.hourly_mean >= ranked.peak then 1 end) as locations_over_half,
    max(seen.saturated) = 1 as is_lower_bound,
    'raw' as basis,
    case when ranked.day_mean is null then 'the day has under 18 hours, so its sensors were not checked' end as note
from ranked
inner join location_hours as seen on ranked.hour_utc = seen.hour_utc
where ranked.place <= :top
group by ranked.place, ranked.local_date, ranked.local_hour, ranked.hour_utc, ranked.peak, ranked.day_mean
order by ranked.place
