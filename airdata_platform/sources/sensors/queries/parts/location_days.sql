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
