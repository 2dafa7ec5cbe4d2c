"""The SQL behind the report's air. A place is a `:city`, `:state` and `:country`, since two cities may share a name.

A template that takes a `size` is for `pm2_5` or `pm10`. With `calibrated`, it adds those values.
"""

_IN_PLACE = "city = :city and coalesce(state, '') = :state and coalesce(country_code, '') = :country"
_AT_STATIONS = f"location_key in (select location_key from dim_location where {_IN_PLACE})"

PLACES = """
    with located as (
        select distinct city, coalesce(state, '') as state, coalesce(country_code, '') as country
        from dim_location
        where city is not null
    )

    select
        located.city,
        located.state,
        located.country,
        coalesce(max(days.pm2_5_locations), 0) as stations,
        count(days.pm2_5) as days,
        {{ rounded('avg(days.pm2_5)', 1) }} as pm2_5
    from located
    left join city_daily as days
        on
            located.city = days.city and located.state = coalesce(days.state, '')
            and located.country = coalesce(days.country_code, '')
    group by located.city, located.state, located.country
    order by 4 desc, 5 desc, 1, 2, 3
"""

STATIONS = f"""
    select location_key, location_id, latitude, longitude from dim_location
    where {_IN_PLACE} and location_key in (select location_key from location_daily)
    order by location_id, location_key
"""

# A day's verdict rests on its best value: a monitor's, or else the calibrated one, or else the raw one.
_DAYS = """
    with days as (
        select
            {{ 'location_key' if of_stations else "cast('' as varchar)" }} as station,
            local_date,
            measured.{{ size }} as raw_mean,
            {{ '1' if of_stations else 'measured.' ~ size ~ '_locations' }} as stations,
            case when measured.{{ size }}_over_who then 1 else 0 end as raw_over,
            {% if calibrated %}
                best.{{ size }}_calibrated as calibrated,
                best.{{ size }}_official as official,
                best.{{ size }}_verdict_from as basis,
                case when best.{{ size }}_over_who then 1 else 0 end as is_over
            {% else %}
                cast(null as double precision) as calibrated,
                cast(null as double precision) as official,
                case when measured.{{ size }} is not null then 'raw' end as basis,
                case when measured.{{ size }}_over_who then 1 else 0 end as is_over
            {% endif %}
        {% if of_stations %}
            from (select * from location_daily where AT_STATIONS) as measured
            {% if calibrated %}left join calibrated_daily as best using (location_key, local_date){% endif %}
        {% else %}
            from (select * from city_daily where IN_PLACE) as measured
            {% if calibrated %}
                left join (select * from calibrated_city_daily where IN_PLACE) as best using (local_date)
            {% endif %}
        {% endif %}
    )
""".replace("AT_STATIONS", _AT_STATIONS).replace("IN_PLACE", _IN_PLACE)

DAYS = (
    _DAYS
    + """
    select
        station, local_date, stations, basis, is_over,
        {% for name in ['raw_mean', 'calibrated', 'official'] %}
            {{ rounded(name, 1) }} as {{ name }}{{ ',' if not loop.last }}
        {% endfor %}
    from days
    where basis is not null
    order by station, local_date
"""
)

_PERIOD = "{{ part_of('year', 'local_date') if by_year else 'cast(null as integer)' }}"

SUMMARIES = (
    _DAYS
    + f"select station, {_PERIOD} as period, "
    + """
        max(stations) as stations,
        count(basis) as days,
        cast(sum(is_over) as bigint) as days_over,
        cast(sum(raw_over) as bigint) as raw_days_over,
        {% for name in ['raw_mean', 'calibrated', 'official'] %}
            {{ rounded('avg(' ~ name ~ ')', 1) }} as {{ name }},
            count({{ name }}) as {{ name }}_days{{ ',' if not loop.last }}
        {% endfor %}
    from days
    where basis is not null
    group by 1{{ ', 2' if by_year }}
    order by 1, 2
"""
)

# The means of the queries `diurnal` and `weekly` for every station at once. One query a station would take minutes.
STATION_HOURS = """
    with left_out as (
        select sensor_id, location_key, local_date from sensor_flag
        where pollutant = '{{ size }}' and flag != 'local_peak'
    ),

    hours as (
        select location_key, local_date, measured.local_hour, avg(measured.{{ size }}) as hourly_mean
        from (select * from fact_concentration where AT_STATIONS) as measured
        inner join location_daily as days using (location_key, local_date)
        left join left_out using (sensor_id, location_key, local_date)
        where
            days.{{ size }} is not null and measured.{{ size }} is not null and measured.is_complete
            and not measured.{{ size }}_stuck and not coalesce(measured.is_indoor, false) and left_out.sensor_id is null
        group by location_key, local_date, measured.local_hour, measured.hour_utc
    ),

    observations as (
        select location_key, local_date, local_hour, avg(hourly_mean) as pm from hours
        group by location_key, local_date, local_hour
    )

    select
        location_key as station, PERIOD as period, local_hour as step,
        {{ rounded('avg(pm)') }} as mean, count(*) as days
    from observations
    group by 1, {{ '2, ' if by_year }}3
    order by 1, 2, 3
""".replace("AT_STATIONS", _AT_STATIONS).replace("PERIOD", _PERIOD)

STATION_WEEKDAYS = """
    select
        location_key as station, PERIOD as period, {{ iso_weekday('local_date') }} as step,
        {{ rounded('avg(' ~ size ~ ')') }} as mean, count(*) as days
    from location_daily
    where {{ size }} is not null and AT_STATIONS
    group by 1, {{ '2, ' if by_year }}3
    order by 1, 2, 3
""".replace("AT_STATIONS", _AT_STATIONS).replace("PERIOD", _PERIOD)

LEFT_OUT = """
    select
        location_key as station, {{ part_of('year', 'local_date') }} as period, sensor_id, flag,
        count(distinct local_date) as days
    from sensor_flag
    where pollutant = '{{ size }}' and AT_STATIONS
    group by 1, 2, 3, 4
    order by 1, 2, 3, 4
""".replace("AT_STATIONS", _AT_STATIONS)

MONITORS = f"""
    select name, latitude, longitude from dim_monitor
    where latitude is not null and (
        ({_IN_PLACE}) or monitor_id in (select monitor_id from calibration where is_used and {_AT_STATIONS})
    )
    order by name
"""

NEIGHBOURHOODS = f"""
    select neighbourhood as area, boundary from dim_neighbourhood
    where city in (
        select city from location_neighbourhood where {_AT_STATIONS} group by city order by count(*) desc, city limit 1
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

YEARS = (
    "select distinct {{ part_of('year', 'local_date') }} as period " + f"from city_daily where {_IN_PLACE} order by 1"
)
