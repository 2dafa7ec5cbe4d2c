-- Every sensor within km (by default 5) of a point, with the days on which it stood there.
with distances as (
    select
        location_key, location_id, latitude, longitude, city,
        12742 * asin(sqrt(least(
            1,
            power(sin(radians(latitude - :lat) / 2), 2)
            + cos(radians(latitude)) * cos(radians(:lat)) * power(sin(radians(longitude - :lon) / 2), 2)
        ))) as km
    from dim_location
    where latitude is not null
)

select
    cast(distances.km as decimal(18, 2)) as km,
    location_id, latitude, longitude, city, sensor_id, sensor_type, is_indoor,
    min(day) as first_day,
    max(day) as last_day,
    count(*) as days
from distances
inner join fact_sensor_day using (location_key)
where distances.km <= :km and day between :start and :end
group by distances.km, location_id, latitude, longitude, city, sensor_id, sensor_type, is_indoor
order by distances.km, sensor_id, location_id, is_indoor
