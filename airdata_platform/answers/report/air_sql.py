"""The SQL behind the report's air, on public tables only.

A place is a `:city`, `:state` and `:country`, since two cities may share a name. `shown` is a condition for its rows
and those of the monitors near it. A row's `station` is a location's key, `monitor:` and an id, or empty for the city.
"""

IN_PLACE = "coalesce(city, '') = :city and coalesce(state, '') = :state and coalesce(country_code, '') = :country"
_AT_LOCATIONS = f"location_key in (select location_key from dim_place where {IN_PLACE})"
_AT_MONITORS = "monitor_id in (select monitor_id from dim_place where {{ shown }})"
_OF_POLLUTANT = "pollutant = '{{ pollutant }}'"
_ROWS = "{{ shown }} and " + _OF_POLLUTANT
_STATION = "case place_kind when 'city' then '' when 'monitor' then 'monitor:' || place_id else place_id end"
_MONTH = "cast(date_trunc('month', local_date) as date)"
_YEAR = "{{ part_of('year', 'local_date') }}"

# Monitors that stand in no town make a place of their region.
PLACES = """
    with days as (
        select
            place_id,
            max(stations) as stations,
            count(distinct local_date) as days,
            {{ rounded("avg(case when is_best and pollutant = 'pm2_5' then mean end)", 1) }} as pm2_5
        from place_daily
        where place_kind = 'city'
        group by place_id
    )

    select distinct
        coalesce(city, '') as city,
        coalesce(state, '') as state,
        coalesce(country_code, '') as country,
        coalesce(stations, 0) as stations,
        coalesce(days, 0) as days,
        pm2_5
    from dim_place
    left join days on case when place_kind = 'city' then dim_place.place_id end = days.place_id
    where place_kind = 'city' or (place_kind = 'monitor' and city is null)
    order by 4 desc, 5 desc, 1, 2, 3
"""

# Each location with each outdoor particle sensor that has stood there.
LOCATIONS = f"""
    select
        location_key, location_id, latitude, longitude, dim_sensor.name as sensor, network, min(day) as first_day
    from fact_sensor_day
    inner join dim_place using (location_key)
    inner join dim_sensor using (sensor_id)
    where
        {IN_PLACE} and latitude is not null
        and not coalesce(fact_sensor_day.is_indoor, false) and sensor_id in (select sensor_id from sensor_health)
    group by 1, 2, 3, 4, 5, 6
    order by location_id, location_key, first_day, sensor
"""

LOCATION_YEARS = f"select distinct location_key, pollutant, year from place_annual where {_AT_LOCATIONS}"

MONITOR_YEARS = f"""
    select distinct
        monitor_id, place as name, latitude, longitude, pollutant, year,
        case when {IN_PLACE} then 1 else 0 end as is_own
    from dim_place
    left join (select monitor_id, pollutant, year from place_annual) as years using (monitor_id)
    where place_kind = 'monitor' and latitude is not null
    order by name, monitor_id, pollutant, year
"""

POLLUTANTS = f"select distinct pollutant from place_annual where {IN_PLACE}"

# A day's bases side by side. `basis` is the one that decides.
DAYS = (
    f"select {_STATION} as station,"
    + """
        local_date,
        {% for basis in ['raw', 'calibrated', 'official'] %}
            {{ rounded("max(case when basis = '" ~ basis ~ "' then mean end)", 1) }} as {{ basis }}_mean,
        {% endfor %}
        {% if pollutant == 'o3' %}
            {{ rounded('max(highest_8_hours)', 1) }} as highest_8_hours,
        {% endif %}
        max(case when is_best then basis end) as basis,
        max(case when is_best and is_over_who then 1 when is_best and not is_over_who then 0 end) as is_over,
        max(case when is_best and place_kind = 'city' then stations end) as stations
    """
    + f"from place_daily where {_ROWS} group by place_kind, place_id, local_date order by 1, 2"
)

# The page adds up whichever months are chosen.
MONTHS = (
    f"select {_STATION} as station, {_MONTH} as month,"
    + """
        basis,
        {{ rounded('avg(mean)', 4) }} as mean,
        count(*) as days,
        {{ count_where('is_best') }} as best_days,
        {{ count_where('is_best and is_over_who is not null') }} as days_judged,
        {{ count_where('is_best and is_over_who') }} as days_over,
        {{ count_where('is_best and is_doubtful') }} as days_doubtful
    """
    + f"from place_daily where {_ROWS} group by 1, 2, 3 order by 1, 2, 3"
)

YEARS = (
    f"select {_STATION} as station,"
    " year, basis, {{ rounded('mean_of_days_held', 4) }} as mean, days, is_best"
    f" from place_annual where {_ROWS} order by 1, 2, 3"
)

LIMITS = (
    f"select {_STATION} as station,"
    + """
        year, standard, period, statistic, limit_value, {{ rounded('measured') }} as measured, allowed, is_breached,
        basis, days, why_null, three_year_statistic, is_breached_over_three_years
    """
    + f"from limit_check where {_ROWS} order by 1, year, standard, period"
)

# The means of `diurnal` and `weekly` for many stations at once, since a query for each would take minutes. Each has the
# `steps` of its days. A row whose year is null is of all years. The stations are the `ids` in the column `key`.
_STEP_MEANS = """
    , yearly as (
        select {{ key }}, YEAR as year, step, sum(mean) as total, count(*) as days
        from steps
        where mean is not null
        group by 1, 2, 3
    )

    select {{ key }} as id, year, step, {{ rounded('total / days') }} as mean, days from yearly
    union all
    select {{ key }}, null, step, {{ rounded('sum(total) / sum(days)') }}, cast(sum(days) as bigint)
    from yearly
    group by {{ key }}, step
    order by 1, 3, 2
""".replace("YEAR", _YEAR)
_ON_BASIS = _OF_POLLUTANT + " and basis = '{{ basis }}' and {{ key }} in ({{ ids }})"

STATION_HOURS = (
    """
    with hours as (
        select {{ key }}, local_date, local_hour as step, avg(mean) as mean from fact_station_hour
        where ON_BASIS
        group by 1, 2, 3
    ),

    steps as (
        select * from hours
        inner join (select {{ key }}, local_date from place_daily where ON_BASIS) as days using ({{ key }}, local_date)
    )
""".replace("ON_BASIS", _ON_BASIS)
    + _STEP_MEANS
)

STATION_WEEKDAYS = (
    "with steps as (select {{ key }}, local_date, {{ iso_weekday('local_date') }} as step, mean"
    f" from place_daily where {_ON_BASIS}) {_STEP_MEANS}"
)

HEALTH = f"""
    select
        cast(location_key as varchar) as station, month, name as sensor, verdict, reason,
        pm2_5_is_wrong, pm10_is_wrong
    from sensor_health
    inner join (select sensor_id, name from dim_sensor) as names using (sensor_id)
    where {_AT_LOCATIONS}
    order by 1, 2, 3
"""

MONITOR_CHECKS = f"""
    select 'monitor:' || monitor_id as station, year, verdict, hours_late from monitor_check
    where {_OF_POLLUTANT} and {_AT_MONITORS}
    order by 1, 2
"""

CALIBRATIONS = f"""
    select cast(location_key as varchar) as station, is_used, is_pooled, reason, name as monitor
    from calibration
    left join (select monitor_id, name from dim_monitor) as names using (monitor_id)
    where {_OF_POLLUTANT} and {_AT_LOCATIONS} and coalesce(reason, '') not in ('indoors', 'measures other sizes')
    order by 1, is_used desc, sensor_id
"""

SENSOR_FLAGS = f"""
    select cast(location_key as varchar) as station, {_MONTH} as month, name as sensor, flag, count(*) as days
    from sensor_flag
    inner join (select sensor_id, name from dim_sensor) as names using (sensor_id)
    where {_OF_POLLUTANT} and {_AT_LOCATIONS}
    group by 1, 2, 3, 4
    order by 1, 2, 3, 4
"""

MONITOR_FLAGS = f"""
    select
        'monitor:' || monitor_id as station, {_MONTH} as month, cast(null as varchar) as sensor, flag, count(*) as days
    from monitor_flag
    where {_OF_POLLUTANT} and {_AT_MONITORS}
    group by 1, 2, 4
    order by 1, 2, 4
"""

NEIGHBOURHOODS = f"""
    select neighbourhood as area, boundary from dim_neighbourhood
    where city in (
        select city from location_neighbourhood where {_AT_LOCATIONS} group by city order by count(*) desc, city limit 1
    )
    order by neighbourhood
"""

OWN_AREAS = """
    with around as (
        select * from dim_area where latitude between :south and :north and longitude between :west and :east
    )

    select coalesce(name, area_id) as area, boundary from around
    where layer in (select layer from around group by layer order by abs(count(*) - 30), layer limit 1)
    order by area_id
"""
