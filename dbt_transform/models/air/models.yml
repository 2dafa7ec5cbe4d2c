# A column that several models have is described once, at its `&anchor`, and reused as `*anchor`.
models:
  - name: dim_place
    description: >-
      One row per monitor of a pollutant, location of sensors, and city with either. A monitor belongs to the city of
      the nearest sensor within 2 km, or else to its own.
    data_tests:
      - grain:
          name: dim_place_grain
          description: Each place has one row.
          arguments: {columns: [place_kind, place_id]}
    columns:
      - &place_kind {name: place_kind, data_type: varchar, description: "`monitor`, `location` or `city`."}
      - &place_id
        name: place_id
        data_type: varchar
        description: A `monitor_id`, a `location_key`, or a city's name, state and country code.
      - &place {name: place, data_type: varchar, description: "The monitor's or city's name, or the `location_id`."}
      - &city {name: city, data_type: varchar, description: The city that it is or stands in.}
      - &state {name: state, data_type: varchar, description: '{{ doc("state") }}'}
      - {name: country, data_type: varchar, description: '{{ doc("country") }}'}
      - &country_code {name: country_code, data_type: varchar, description: ISO 3166 code of the country.}
      - &location_key {name: location_key, data_type: bigint, description: "For a location, as in `dim_location`."}
      - &location_id {name: location_id, data_type: bigint, description: "For a location, as in `dim_location`."}
      - &monitor_id {name: monitor_id, data_type: varchar, description: "For a monitor, as in `dim_monitor`."}
      - {name: latitude, data_type: double precision, description: In degrees. A city has the mean of its stations.}
      - {name: longitude, data_type: double precision, description: The same.}

  - name: fact_station_hour
    description: >-
      One row per monitor or outdoor particle sensor, pollutant, basis and hour. Only a usable hour has a mean. Every
      day, year and pattern is made from these.
    data_tests:
      - grain:
          name: fact_station_hour_grain
          description: A station has one measured row for each hour of PM2.5.
          arguments:
            columns: [monitor_id, location_key, sensor_id, extract(hour from hour_utc), cast(hour_utc as date)]
            day: cast(hour_utc as date)
            scope: loaded_dates
          config:
            where: pollutant = 'pm2_5' and basis != 'calibrated'
    columns:
      - *place_kind
      - *place_id
      - *place
      - *city
      - *state
      - *country_code
      - *location_key
      - *location_id
      - *monitor_id
      - {name: sensor_id, data_type: bigint, description: "For a location, the sensor. It may have several."}
      - &pollutant {name: pollutant, data_type: varchar, description: "`pm2_5`, `pm10`, `no2` or `o3`."}
      - &basis
        name: basis
        data_type: varchar
        description: "From best to worst: `official` (a monitor's), `calibrated` or `raw` (a sensor's)."
      - {name: hour_utc, data_type: timestamp, description: '{{ doc("hour_utc") }}'}
      - &local_date {name: local_date, data_type: date, description: "The day at the place, with summer time."}
      - {name: local_hour, data_type: bigint, description: '{{ doc("local_hour") }}'}
      - {name: mean, data_type: double precision, description: "The hour's mean, if it is usable. Unit: µg/m³."}
      - name: why_null
        data_type: varchar
        description: >-
          `incomplete`, `stuck`, `flagged` (in `sensor_flag` or `monitor_flag`), or why it has no calibrated value.
      - name: counts_for_city
        data_type: boolean
        description: False on the day of a `local_peak`, and for a monitor whose clock seems shifted.
      - name: is_lower_bound
        data_type: boolean
        description: Whether a reading was saturated, or beyond what the calibration reaches.

  - name: place_daily
    description: >-
      One row per place, pollutant, basis and local day that has a mean. A station's day needs 18 usable hours. A day
      with an hour beyond what its calibration reaches has no calibrated mean, which would be too low. A city's day is
      the mean of its stations' on that basis.
    config:
      meta:
        partition_expr: {day: local_date}
    data_tests:
      - grain:
          name: place_daily_grain
          description: A place has one row for a pollutant, basis and day.
          arguments: {columns: [place_kind, place_id, pollutant, basis, local_date], scope: loaded_dates}
    columns:
      - *place_kind
      - *place_id
      - *place
      - *city
      - *state
      - *country_code
      - *location_key
      - *location_id
      - *monitor_id
      - *pollutant
      - *basis
      - *local_date
      - {name: is_best, data_type: boolean, description: "True on the best basis that the day has, which decides."}
      - &daily_mean {name: mean, data_type: double precision, description: "The daily mean. Unit: µg/m³."}
      - name: is_over_who
        data_type: boolean
        description: Whether it is over WHO's daily guideline, or for ozone its highest 8 hours are; null if doubtful.
      - &hours {name: hours, data_type: bigint, description: "Usable hours. For a city, the most at one station."}
      - {name: stations, data_type: bigint, description: The monitors or locations behind it.}
      - &highest_hour
        name: highest_hour
        data_type: double precision
        description: >-
          The highest hourly mean; null on the basis `calibrated`. For a city, the mean of its stations' highest.
          Unit: µg/m³.
      - &highest_8_hours
        name: highest_8_hours
        data_type: double precision
        description: >-
          For ozone, the same of the 24 running means of 8 hours that end that day. Each needs 6 hours, and the day
          needs 18 of them. Unit: µg/m³.
      - {name: counts_for_city, data_type: boolean, description: False on the day of a `local_peak`.}
      - &is_lower_bound {name: is_lower_bound, data_type: boolean, description: Whether a reading was saturated.}
      - name: is_doubtful
        data_type: boolean
        description: >-
          True if it gives no verdict: it is raw, and `sensor_health` knows the sensor to be wrong in that month. A city
          is doubtful if it would have no mean, or another verdict, without such sensors.

  - name: place_annual
    description: One row per place, pollutant, basis and local year with a day in `place_daily`.
    data_tests:
      - grain:
          name: place_annual_grain
          description: A place has one row for a pollutant, basis and year.
          arguments: {columns: [place_kind, place_id, pollutant, basis, year]}
    columns:
      - *place_kind
      - *place_id
      - *place
      - *city
      - *state
      - *country_code
      - *location_key
      - *location_id
      - *monitor_id
      - *pollutant
      - *basis
      - &year {name: year, data_type: integer, description: The local year.}
      - name: is_best
        data_type: boolean
        description: >-
          True on the basis that decides: official or else calibrated, if it has an annual mean, and otherwise the one
          with the most `best_days`.
      - name: mean
        data_type: double precision
        description: >-
          The annual mean; null with under 75% of the year's days. A monitor's is that of its hours, as in official
          statistics, and a city with one monitor has the same. Any other is that of its days. Unit: µg/m³.
      - {name: mean_of_days_held, data_type: double precision, description: "The same, however few. Unit: µg/m³."}
      - {name: days, data_type: bigint, description: Days with a mean.}
      - {name: days_in_year, data_type: integer, description: 365 or 366.}
      - {name: best_days, data_type: bigint, description: Those of `days` that have no better basis.}
      - {name: days_judged, data_type: bigint, description: Those of `best_days` that give a verdict.}
      - {name: stations, data_type: bigint, description: The most monitors or locations behind one day.}
      - {name: is_doubtful, data_type: boolean, description: Whether over a quarter of its days are doubtful.}

  - name: limit_check
    description: >-
      One row per place, pollutant, local year and limit, on the year's best basis. An official year counts official
      days alone, and any other counts each day by its best value. The law applies to single monitors, so a city's
      mean, or a sensor, proves neither a breach nor compliance. Every standard is applied to every country and year.
    data_tests:
      - grain:
          name: limit_check_grain
          description: A place has one row for a pollutant, year and limit.
          arguments: {columns: [place_kind, place_id, pollutant, year, standard, period]}
    columns:
      - *place_kind
      - *place_id
      - *place
      - *city
      - *state
      - *country_code
      - *location_key
      - *location_id
      - *monitor_id
      - *pollutant
      - *basis
      - *year
      - {name: standard, data_type: varchar, description: "`WHO 2021`, `EU`, `EU 2030` or `US`."}
      - {name: period, data_type: varchar, description: "`hour`, `8 hours`, `day` or `year`."}
      - name: statistic
        data_type: varchar
        description: >-
          What is held against the limit: the mean of the `year`, of ozone's `peak season`, of each `day` or of each
          `hour`, or each day's `highest hour` or `highest 8 hours`.
      - name: limit_value
        data_type: double precision
        description: "The limit. Those of the US for gases are converted from ppb at 20 °C. Unit: µg/m³."
      - name: measured
        data_type: double precision
        description: >-
          The mean in µg/m³ for the period `year`. Otherwise the number of days, or of hours, over the limit, which is
          null in place of 0 if over a quarter of the days are doubtful.
      - {name: allowed, data_type: integer, description: How many may be over it; null for the period `year`.}
      - name: is_breached
        data_type: boolean
        description: >-
          Whether this year, taken alone, is over the limit. It is true as soon as the allowed count is passed, and
          otherwise null unless 75% of the year's days are judged.
      - {name: days, data_type: bigint, description: The days that are judged.}
      - {name: why_null, data_type: varchar, description: Why there is no verdict.}
      - name: three_year_statistic
        data_type: varchar
        description: >-
          What the law averages over three years, if it does: the `mean`, the `count`, or the `98th percentile` or the
          `4th highest` of the days.
      - name: three_year_value
        data_type: double precision
        description: That average for a monitor, over this year and the two before, if each has 75% of its days.
      - name: is_breached_over_three_years
        data_type: boolean
        description: Whether it is over the limit or, for a count, over what is allowed.

  - name: int_station_days
    description: One row per monitor or location, pollutant, basis and local day on which it reported.
    columns:
      - *place_kind
      - *place_id
      - *location_key
      - *monitor_id
      - *pollutant
      - *basis
      - *local_date
      - *daily_mean
      - {name: why_null, data_type: varchar, description: "Why it has no mean, as in `fact_station_hour`."}
      - *hours
      - {name: mean_of_hours_held, data_type: double precision, description: "Their mean, however few. Unit: µg/m³."}
      - *highest_hour
      - *highest_8_hours
      - {name: is_local_peak, data_type: boolean, description: Whether it is a `local_peak` in `sensor_flag`.}
      - *is_lower_bound

  - name: int_location_days
    description: One row per location and local day on which it reported, with its particles side by side.

  - name: int_city_days
    description: The same for each city.

  - name: int_years_side_by_side
    description: One row per place and year, with its particles' means and verdicts side by side.
