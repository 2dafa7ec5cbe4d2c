models:
  - name: dim_sensor
    description: One row per sensor, as last seen.
    data_tests:
      - grain:
          name: dim_sensor_grain
          arguments: {columns: [sensor_id]}
    columns:
      - {name: sensor_id, description: '{{ doc("sensor_id") }}'}
      - {name: sensor_type, description: '{{ doc("sensor_type") }}'}
      - {name: is_indoor, description: '{{ doc("is_indoor") }}'}
      - name: last_location_key
        description: Where it last stood. Facts carry their own location.
      - name: first_day
        description: The first UTC day with a reading.
      - name: last_day
        description: The latest UTC day with a reading.

  - name: dim_location
    description: One row per location id and position.
    data_tests:
      - grain:
          name: dim_location_grain
          arguments: {columns: [location_key]}
    columns:
      - {name: location_key, description: '{{ doc("location_key") }}'}
      - {name: location_id, description: '{{ doc("location_id") }}'}
      - name: latitude
        description: In degrees; null if blank or 0/0.
      - name: longitude
        description: In degrees; null if blank or 0/0.
      - name: city
        description: The settlement.
      - {name: state, description: '{{ doc("state") }}'}
      - {name: country, description: '{{ doc("country") }}'}
      - name: country_code
        description: ISO 3166 code of the country.
      - {name: zipcode, description: '{{ doc("zipcode") }}'}
      - {name: timezone, description: '{{ doc("timezone") }}'}
      - name: geocoded_by
        description: "`offline`, `nominatim`, `boundary` (a loaded Inside Airbnb city's) or `none`."
      - name: first_day
        description: The first UTC day with a reading.
      - name: last_day
        description: The latest UTC day with a reading.

  - name: dim_time
    description: One row per UTC hour of the days that are held.
    config:
      meta:
        partition_expr: {day: hour_utc}
    data_tests:
      - grain:
          name: dim_time_grain
          arguments: {columns: [time_id]}
    columns:
      - {name: time_id, description: '{{ doc("time_id") }}'}
      - {name: hour_utc, description: '{{ doc("hour_utc") }}'}
      - name: date_utc
        description: Its UTC day.
      - name: year
        description: Its UTC year.
      - name: month
        description: 1 to 12.
      - name: hour
        description: 0 to 23.
      - name: day_of_week
        description: Monday is 1 and Sunday 7.
      - name: is_weekend
        description: Saturday or Sunday, in UTC.

  - name: fact_concentration
    description: >-
      One row per particle sensor, location and hour. Indoor sensors are here too. These sensors are indicative and
      prove no legal breach.
    config:
      meta:
        partition_expr: {day: hour_utc}
    data_tests:
      - refers:
          name: fact_concentration_has_location
          arguments: {to: ref('dim_location'), columns: [location_key], scope: changed_local_dates}
      - refers:
          name: fact_concentration_has_time
          arguments: {to: ref('dim_time'), columns: [time_id], scope: changed_local_dates}
      - refers:
          name: fact_concentration_has_sensor
          arguments: {to: ref('dim_sensor'), columns: [sensor_id], scope: changed_local_dates}
    columns:
      - {name: sensor_id, description: '{{ doc("sensor_id") }}'}
      - {name: location_key, description: '{{ doc("location_key") }}'}
      - {name: time_id, description: '{{ doc("time_id") }}'}
      - {name: hour_utc, description: '{{ doc("hour_utc") }}'}
      - {name: local_date, description: '{{ doc("local_date") }}'}
      - {name: is_indoor, description: '{{ doc("is_indoor") }}'}
      - {name: pm10, description: '{{ doc("pm10") }}'}
      - {name: pm2_5, description: '{{ doc("pm2_5") }}'}
      - {name: pm1, description: '{{ doc("pm1") }}'}
      - {name: readings, description: '{{ doc("readings") }}'}
      - {name: pm10_readings, description: '{{ doc("pm10_readings") }}'}
      - {name: pm2_5_readings, description: '{{ doc("pm2_5_readings") }}'}
      - {name: pm1_readings, description: '{{ doc("pm1_readings") }}'}
      - {name: expected_readings, description: '{{ doc("expected_readings") }}'}
      - {name: is_complete, description: '{{ doc("is_complete") }}'}
      - {name: pm10_saturated, description: '{{ doc("pm10_saturated") }}'}
      - {name: pm2_5_saturated, description: '{{ doc("pm2_5_saturated") }}'}
      - name: is_lower_bound
        description: >-
          Whether a reading was saturated, so that the true mean is higher. PM2.5 may then exceed PM10.
      - {name: pm10_stuck, description: '{{ doc("pm10_stuck") }}'}
      - {name: pm2_5_stuck, description: '{{ doc("pm2_5_stuck") }}'}
      - name: pm10_corrected
        description: "`pm10` corrected for the station's humidity, in µg/m³; null where that is stuck or missing."
      - name: pm2_5_corrected
        description: "`pm2_5` corrected likewise."
      - name: aqi_level
        description: The European Air Quality Index from particles, 1 to 6.
      - name: aqi_band
        description: "That level's name, from `good` to `extremely poor`."

  - name: fact_temperature
    description: One row per climate sensor, location and hour.
    config:
      meta:
        partition_expr: {day: hour_utc}
    data_tests:
      - refers:
          name: fact_temperature_has_location
          arguments: {to: ref('dim_location'), columns: [location_key], scope: changed_local_dates}
    columns:
      - {name: sensor_id, description: '{{ doc("sensor_id") }}'}
      - {name: location_key, description: '{{ doc("location_key") }}'}
      - {name: time_id, description: '{{ doc("time_id") }}'}
      - {name: hour_utc, description: '{{ doc("hour_utc") }}'}
      - {name: local_date, description: '{{ doc("local_date") }}'}
      - {name: is_indoor, description: '{{ doc("is_indoor") }}'}
      - {name: temperature_c, description: '{{ doc("temperature_c") }}'}
      - {name: humidity_pct, description: '{{ doc("humidity_pct") }}'}
      - {name: pressure_hpa, description: '{{ doc("pressure_hpa") }}'}
      - {name: readings, description: '{{ doc("readings") }}'}
      - {name: temperature_c_readings, description: '{{ doc("temperature_c_readings") }}'}
      - {name: humidity_pct_readings, description: '{{ doc("humidity_pct_readings") }}'}
      - {name: pressure_hpa_readings, description: '{{ doc("pressure_hpa_readings") }}'}
      - {name: expected_readings, description: '{{ doc("expected_readings") }}'}
      - {name: is_complete, description: '{{ doc("is_complete") }}'}
      - {name: humidity_pct_stuck, description: '{{ doc("humidity_pct_stuck") }}'}

  - name: fact_sensor_day
    description: One row per sensor, location and UTC day.
    config:
      meta:
        partition_expr: {day: day}
    columns:
      - {name: day, description: '{{ doc("day") }}'}
      - {name: sensor_id, description: '{{ doc("sensor_id") }}'}
      - {name: location_key, description: '{{ doc("location_key") }}'}
      - {name: sensor_type, description: '{{ doc("sensor_type") }}'}
      - {name: is_indoor, description: '{{ doc("is_indoor") }}'}
      - {name: hours, description: '{{ doc("hours") }}'}

  - name: location_neighbourhood
    description: One row per location and Inside Airbnb city whose latest boundaries hold it.
    columns:
      - {name: location_key, description: '{{ doc("location_key") }}'}
      - {name: city, description: '{{ doc("city") }}'}
      - name: neighbourhood
        description: The neighbourhood whose boundary holds it.

  - name: location_daily
    description: One row per outdoor location and local day, from complete hours that are not stuck.
    config:
      meta:
        partition_expr: {day: local_date}
    data_tests:
      - grain:
          name: location_daily_grain
          arguments: {columns: [location_key, local_date], scope: changed_local_dates}
    columns:
      - {name: location_key, description: '{{ doc("location_key") }}'}
      - name: local_date
        description: The day at the location.
      - name: pm2_5
        description: The daily mean in µg/m³; null with under 18 hours.
      - name: pm2_5_corrected
        description: The same, corrected for humidity.
      - name: pm2_5_hours
        description: Hours that count.
      - name: pm10
        description: The daily mean in µg/m³; null with under 18 hours.
      - name: pm10_corrected
        description: The same, corrected for humidity.
      - name: pm10_hours
        description: Hours that count.
      - name: is_lower_bound
        description: Whether a reading was saturated that day.
      - name: pm2_5_over_who
        description: "Whether `pm2_5` is over WHO's guideline, 15 µg/m³."
      - name: pm2_5_over_eu_2030
        description: "Whether `pm2_5` is over the EU's limit from 2030, 25 µg/m³."
      - name: pm10_over_who
        description: "Whether `pm10` is over WHO's guideline, 45 µg/m³."
      - name: pm10_over_eu
        description: "Whether `pm10` is over the EU's limit, 50 µg/m³."
      - name: pm10_over_eu_2030
        description: "Whether `pm10` is over the EU's limit from 2030, 45 µg/m³."

  - name: city_daily
    description: One row per city and local day. Each location whose day counts has the same weight.
    config:
      meta:
        partition_expr: {day: local_date}
    columns:
      - name: city
        description: The settlement.
      - {name: state, description: '{{ doc("state") }}'}
      - name: country_code
        description: ISO 3166 code of the country.
      - name: local_date
        description: The day in the city.
      - name: pm2_5
        description: "The mean of the locations' daily means, in µg/m³."
      - name: pm2_5_corrected
        description: The same, of the locations that have a corrected mean.
      - name: pm2_5_locations
        description: Locations whose day counts.
      - name: pm10
        description: "The mean of the locations' daily means, in µg/m³."
      - name: pm10_corrected
        description: The same, of the locations that have a corrected mean.
      - name: pm10_locations
        description: Locations whose day counts.
      - name: locations_reporting
        description: Outdoor locations with any hour that day.
      - name: pm2_5_over_who
        description: "Whether `pm2_5` is over WHO's guideline, 15 µg/m³."
      - name: pm2_5_over_eu_2030
        description: "Whether `pm2_5` is over the EU's limit from 2030, 25 µg/m³."
      - name: pm10_over_who
        description: "Whether `pm10` is over WHO's guideline, 45 µg/m³."
      - name: pm10_over_eu
        description: "Whether `pm10` is over the EU's limit, 50 µg/m³."
      - name: pm10_over_eu_2030
        description: "Whether `pm10` is over the EU's limit from 2030, 45 µg/m³."

  - name: location_annual
    description: One row per outdoor location and local year.
    columns:
      - {name: location_key, description: '{{ doc("location_key") }}'}
      - name: year
        description: The local year.
      - name: pm2_5_of_days_held
        description: Mean of the days that count, however few, in µg/m³.
      - name: pm2_5_days
        description: Days that count.
      - name: pm2_5_days_over_who
        description: "Days over WHO's guideline, 15 µg/m³."
      - name: pm2_5_days_over_eu_2030
        description: "Days over the EU's limit from 2030, 25 µg/m³."
      - name: pm10_of_days_held
        description: Mean of the days that count, however few, in µg/m³.
      - name: pm10_days
        description: Days that count.
      - name: pm10_days_over_who
        description: "Days over WHO's guideline, 45 µg/m³."
      - name: pm10_days_over_eu
        description: "Days over the EU's limit, 50 µg/m³."
      - name: pm10_days_over_eu_2030
        description: "Days over the EU's limit from 2030, 45 µg/m³."
      - name: days_in_year
        description: 365 or 366.
      - name: pm2_5
        description: "The annual mean in µg/m³; null with under 75% of the year's days."
      - name: pm10
        description: "The annual mean in µg/m³; null with under 75% of the year's days."
      - name: pm2_5_over_who
        description: "Whether `pm2_5` is over WHO's guideline, 5 µg/m³."
      - name: pm2_5_over_eu
        description: "Whether `pm2_5` is over the EU's limit, 25 µg/m³."
      - name: pm2_5_over_eu_2030
        description: "Whether `pm2_5` is over the EU's limit from 2030, 10 µg/m³."
      - name: pm10_over_who
        description: "Whether `pm10` is over WHO's guideline, 15 µg/m³."
      - name: pm10_over_eu
        description: "Whether `pm10` is over the EU's limit, 40 µg/m³."
      - name: pm10_over_eu_2030
        description: "Whether `pm10` is over the EU's limit from 2030, 20 µg/m³."

  - name: city_annual
    description: One row per city and local year.
    columns:
      - name: city
        description: The settlement.
      - {name: state, description: '{{ doc("state") }}'}
      - name: country_code
        description: ISO 3166 code of the country.
      - name: year
        description: The local year.
      - name: pm2_5_of_days_held
        description: Mean of the days that count, however few, in µg/m³.
      - name: pm2_5_days
        description: Days that count.
      - name: pm2_5_days_over_who
        description: "Days over WHO's guideline, 15 µg/m³."
      - name: pm2_5_days_over_eu_2030
        description: "Days over the EU's limit from 2030, 25 µg/m³."
      - name: pm10_of_days_held
        description: Mean of the days that count, however few, in µg/m³.
      - name: pm10_days
        description: Days that count.
      - name: pm10_days_over_who
        description: "Days over WHO's guideline, 45 µg/m³."
      - name: pm10_days_over_eu
        description: "Days over the EU's limit, 50 µg/m³."
      - name: pm10_days_over_eu_2030
        description: "Days over the EU's limit from 2030, 45 µg/m³."
      - name: days_in_year
        description: 365 or 366.
      - name: pm2_5
        description: "The annual mean in µg/m³; null with under 75% of the year's days."
      - name: pm10
        description: "The annual mean in µg/m³; null with under 75% of the year's days."
      - name: pm2_5_over_who
        description: "Whether `pm2_5` is over WHO's guideline, 5 µg/m³."
      - name: pm2_5_over_eu
        description: "Whether `pm2_5` is over the EU's limit, 25 µg/m³."
      - name: pm2_5_over_eu_2030
        description: "Whether `pm2_5` is over the EU's limit from 2030, 10 µg/m³."
      - name: pm10_over_who
        description: "Whether `pm10` is over WHO's guideline, 15 µg/m³."
      - name: pm10_over_eu
        description: "Whether `pm10` is over the EU's limit, 40 µg/m³."
      - name: pm10_over_eu_2030
        description: "Whether `pm10` is over the EU's limit from 2030, 20 µg/m³."
