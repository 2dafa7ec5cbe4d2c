# A column that several models have is described once, at its `&anchor`, and reused as `*anchor`.
models:
  - name: dim_sensor
    description: One row per sensor, as last seen.
    data_tests:
      - grain:
          name: dim_sensor_grain
          description: Each sensor has one row.
          arguments: {columns: [sensor_id]}
    columns:
      - &sensor_id {name: sensor_id, data_type: bigint, description: '{{ doc("sensor_id") }}'}
      - {name: sensor_type, data_type: varchar, description: '{{ doc("sensor_type") }}'}
      - &is_indoor
        name: is_indoor
        data_type: boolean
        description: >-
          Whether the name of the day's file marks the sensor as indoors. A monthly or renamed file does not say, so its
          rows take the word of the sensor's last daily file before them, or else its first. In another network, a list
          of stations, a column or a name says. With no word, it is false.
      - {name: last_location_key, data_type: bigint, description: Where it last stood. Facts carry their own location.}
      - &first_day {name: first_day, data_type: date, description: The first UTC day with a reading.}
      - &last_day {name: last_day, data_type: date, description: The latest UTC day with a reading.}
      - {name: network, data_type: varchar, description: "`sensor-community`, or the name that `--network` gave."}
      - {name: own_id, data_type: varchar, description: The id that its network has for it.}
      - {name: name, data_type: varchar, description: "What its file or `--name` calls it, or else `own_id`."}
      - {name: is_indoor_known, data_type: boolean, description: Whether a file has said if it is indoors.}
      - {name: credit, data_type: varchar, description: "What `--credit` gave. `airdata cite` has each network's own."}

  - name: dim_location
    description: >-
      One row per location. A location is a station's id at the position where it was first seen, with the id's later
      positions within 200 m of that. A position farther away starts another location. An id with no position is a
      location of its own.
    data_tests:
      - grain:
          name: dim_location_grain
          description: Each location has one row.
          arguments: {columns: [location_key]}
    columns:
      - &location_key
        name: location_key
        data_type: bigint
        description: The location, as in `dim_location`. Loading or withdrawing its earliest days can change the key.
      - &location_id {name: location_id, data_type: bigint, description: '{{ doc("location_id") }}'}
      - &latitude {name: latitude, data_type: double precision, description: In degrees; null if blank or 0/0.}
      - &longitude {name: longitude, data_type: double precision, description: In degrees; null if blank or 0/0.}
      - &city {name: city, data_type: varchar, description: The settlement.}
      - &state {name: state, data_type: varchar, description: '{{ doc("state") }}'}
      - &country {name: country, data_type: varchar, description: '{{ doc("country") }}'}
      - &country_code {name: country_code, data_type: varchar, description: ISO 3166 code of the country.}
      - &zipcode {name: zipcode, data_type: varchar, description: '{{ doc("zipcode") }}'}
      - &timezone {name: timezone, data_type: varchar, description: '{{ doc("timezone") }}'}
      - name: geocoded_by
        data_type: varchar
        description: "`offline`, `nominatim`, `boundary` (a loaded Inside Airbnb city's) or `none`."
      - *first_day
      - *last_day

  - name: fact_concentration
    description: >-
      One row per particle sensor, location and hour. Indoor sensors are here too, and so are those in
      `sensor_flag`. These sensors are indicative and prove no legal breach.
    config:
      meta:
        partition_expr: {day: hour_utc}
    data_tests:
      - refers:
          name: fact_concentration_has_location
          description: Each row's location is in `dim_location`.
          arguments: {to: ref('dim_location'), columns: [location_key], scope: changed_local_dates}
      - refers:
          name: fact_concentration_has_time
          description: Each row's hour is in `dim_time`.
          arguments: {to: ref('dim_time'), columns: [time_id], scope: changed_local_dates}
      - refers:
          name: fact_concentration_has_sensor
          description: Each row's sensor is in `dim_sensor`.
          arguments: {to: ref('dim_sensor'), columns: [sensor_id], scope: changed_local_dates}
    columns:
      - *sensor_id
      - *location_key
      - &time_id {name: time_id, data_type: bigint, description: '{{ doc("time_id") }}'}
      - &hour_utc {name: hour_utc, data_type: timestamp, description: '{{ doc("hour_utc") }}'}
      - &local_date {name: local_date, data_type: date, description: '{{ doc("local_date") }}'}
      - &local_hour {name: local_hour, data_type: bigint, description: '{{ doc("local_hour") }}'}
      - *is_indoor
      - {name: pm10, data_type: double precision, description: '{{ doc("pm10") }}'}
      - {name: pm2_5, data_type: double precision, description: '{{ doc("pm2_5") }}'}
      - {name: pm1, data_type: double precision, description: '{{ doc("pm1") }}'}
      - name: humidity_pct
        data_type: double precision
        description: The hour's mean relative humidity in %, from the station's probes that are not stuck.
      - &readings {name: readings, data_type: bigint, description: '{{ doc("readings") }}'}
      - {name: pm10_readings, data_type: bigint, description: '{{ doc("pm10_readings") }}'}
      - {name: pm2_5_readings, data_type: bigint, description: '{{ doc("pm2_5_readings") }}'}
      - {name: pm1_readings, data_type: bigint, description: '{{ doc("pm1_readings") }}'}
      - &expected_readings
        name: expected_readings
        data_type: double precision
        description: '{{ doc("expected_readings") }}'
      - &is_complete {name: is_complete, data_type: boolean, description: '{{ doc("is_complete") }}'}
      - {name: pm10_saturated, data_type: bigint, description: '{{ doc("pm10_saturated") }}'}
      - {name: pm2_5_saturated, data_type: bigint, description: '{{ doc("pm2_5_saturated") }}'}
      - name: is_lower_bound
        data_type: boolean
        description: Whether a reading was saturated, so that the true mean is higher. PM2.5 may then exceed PM10.
      - {name: pm10_stuck, data_type: boolean, description: '{{ doc("pm10_stuck") }}'}
      - {name: pm2_5_stuck, data_type: boolean, description: '{{ doc("pm2_5_stuck") }}'}
      - {name: aqi_level, data_type: integer, description: "The European Air Quality Index from particles, 1 to 6."}
      - {name: aqi_band, data_type: varchar, description: "That level's name, from `good` to `extremely poor`."}

  - name: fact_temperature
    description: One row per climate sensor, location and hour.
    config:
      meta:
        partition_expr: {day: hour_utc}
    data_tests:
      - refers:
          name: fact_temperature_has_location
          description: Each row's location is in `dim_location`.
          arguments: {to: ref('dim_location'), columns: [location_key], scope: changed_local_dates}
    columns:
      - *sensor_id
      - *location_key
      - *time_id
      - *hour_utc
      - *local_date
      - *local_hour
      - *is_indoor
      - {name: temperature_c, data_type: double precision, description: '{{ doc("temperature_c") }}'}
      - {name: humidity_pct, data_type: double precision, description: '{{ doc("humidity_pct") }}'}
      - {name: pressure_hpa, data_type: double precision, description: '{{ doc("pressure_hpa") }}'}
      - *readings
      - {name: temperature_c_readings, data_type: bigint, description: '{{ doc("temperature_c_readings") }}'}
      - {name: humidity_pct_readings, data_type: bigint, description: '{{ doc("humidity_pct_readings") }}'}
      - {name: pressure_hpa_readings, data_type: bigint, description: '{{ doc("pressure_hpa_readings") }}'}
      - *expected_readings
      - *is_complete
      - {name: humidity_pct_stuck, data_type: boolean, description: '{{ doc("humidity_pct_stuck") }}'}

  - name: int_positions
    description: One row per location id and exact position, with the location that it belongs to.
    columns:
      - {name: position_key, data_type: bigint, description: The `location_key` of the staged tables.}
      - *location_key
      - *location_id
      - *latitude
      - *longitude
      - *first_day
      - *last_day
      - {name: last_nominatim_day, data_type: date, description: The latest day on which Nominatim named it.}

  - name: int_locations
    description: One row per location, with Nominatim's names where there are any.
    columns:
      - *location_key
      - *location_id
      - *latitude
      - *longitude
      - *city
      - *state
      - *country
      - *country_code
      - *zipcode
      - *timezone
      - {name: geocoded_by, data_type: varchar, description: '{{ doc("geocoded_by") }}'}
      - *first_day
      - *last_day

  - name: int_unmarked_days
    description: >-
      One row per sensor and UTC day whose file does not say whether the sensor is indoors, or is another network's.
      A sensor of Sensor.Community has none unless another day's file says. A lost row stays until the next build.
    columns:
      - *sensor_id
      - {name: day, data_type: date, description: '{{ doc("day") }}'}
      - *is_indoor
      - name: changed_with
        data_type: bigint
        description: >-
          A partition that was among the changes when the row last moved indoors or out. For another network's sensor,
          its own.
