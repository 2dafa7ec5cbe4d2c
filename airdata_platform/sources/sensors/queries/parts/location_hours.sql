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
