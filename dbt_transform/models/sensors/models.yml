# A column that several models have is described once, at its `&anchor`, and reused as `*anchor`.
models:
  - name: dim_time
    description: One row per UTC hour of the days that are held.
    config:
      meta:
        partition_expr: {day: hour_utc}
    data_tests:
      - grain:
          name: dim_time_grain
          description: Each hour has one row.
          arguments: {columns: [time_id]}
    columns:
      - {name: time_id, data_type: bigint, description: '{{ doc("time_id") }}'}
      - {name: hour_utc, data_type: timestamp, description: '{{ doc("hour_utc") }}'}
      - {name: date_utc, data_type: date, description: Its UTC day.}
      - {name: year, data_type: integer, description: Its UTC year.}
      - {name: month, data_type: integer, description: 1 to 12.}
      - {name: hour, data_type: integer, description: 0 to 23.}
      - {name: day_of_week, data_type: integer, description: Monday is 1 and Sunday 7.}
      - {name: is_weekend, data_type: boolean, description: "Saturday or Sunday, in UTC."}

  - name: fact_sensor_day
    description: One row per sensor, location and UTC day.
    config:
      meta:
        partition_expr: {day: day}
    data_tests:
      - grain:
          name: fact_sensor_day_grain
          description: Each sensor has one row for a location and day.
          arguments: {columns: [day, sensor_id, location_key], scope: changed_days}
    columns:
      - {name: day, data_type: date, description: '{{ doc("day") }}'}
      - &sensor_id {name: sensor_id, data_type: bigint, description: '{{ doc("sensor_id") }}'}
      - &location_key
        name: location_key
        data_type: bigint
        description: The location, as in `dim_location`. Loading or withdrawing its earliest days can change the key.
      - {name: sensor_type, data_type: varchar, description: '{{ doc("sensor_type") }}'}
      - name: is_indoor
        data_type: boolean
        description: >-
          Whether the name of the day's file marks the sensor as indoors. A monthly or renamed file does not say, so its
          rows take the word of the sensor's last daily file before them, or else its first. In another network, a list
          of stations, a column or a name says. With no word, it is false.
      - {name: hours, data_type: bigint, description: '{{ doc("hours") }}'}

  - name: location_neighbourhood
    description: One row per location and Inside Airbnb city whose latest boundaries hold it.
    data_tests:
      - grain:
          name: location_neighbourhood_grain
          description: A location lies in one neighbourhood of a city.
          arguments: {columns: [location_key, city]}
    columns:
      - *location_key
      - {name: city, data_type: varchar, description: '{{ doc("city") }}'}
      - {name: neighbourhood, data_type: varchar, description: The neighbourhood whose boundary holds it.}

  - name: int_peer_groups
    description: >-
      One row per position, with the group in which its sensors are compared. A load can move a position to another
      location or city, which changes days that were not loaded. This marks the groups that must then be redone.
    columns:
      - {name: position_key, data_type: bigint, description: The `location_key` of the staged tables.}
      - *location_key
      - {name: peer_group, data_type: varchar, description: "Its city or, with none, its location."}
      - name: regrouped_by
        data_type: bigint
        description: A partition of the build that must redo all of the group's days; usually null.

  - name: int_sensor_hours
    description: One row per outdoor particle sensor and hour, with what keeps it out of a day or out of a calibration.
    columns:
      - *sensor_id
      - *location_key
      - {name: hour_utc, data_type: timestamp, description: '{{ doc("hour_utc") }}'}
      - {name: local_date, data_type: date, description: '{{ doc("local_date") }}'}
      - {name: local_hour, data_type: bigint, description: '{{ doc("local_hour") }}'}
      - {name: pm2_5, data_type: double precision, description: The raw mean PM2.5.}
      - name: pm2_5_why_unusable
        data_type: varchar
        description: "`incomplete`, `stuck` or `flagged`. Null if that mean counts for its location's day."
      - {name: pm2_5_is_local_peak, data_type: boolean, description: Whether its day is a `local_peak`.}
      - {name: pm2_5_fault, data_type: varchar, description: Null if that mean is also fit to be calibrated.}
      - {name: pm10, data_type: double precision, description: The same for PM10.}
      - {name: pm10_why_unusable, data_type: varchar, description: The same for PM10.}
      - {name: pm10_is_local_peak, data_type: boolean, description: The same for PM10.}
      - {name: pm10_fault, data_type: varchar, description: The same for PM10.}
      - {name: is_lower_bound, data_type: boolean, description: Whether a reading was saturated.}
      - name: humidity_pct
        data_type: double precision
        description: "Relative humidity at the station, unless its probe is stuck. Unit: %."
