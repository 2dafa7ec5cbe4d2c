# A column that several models have is described once, at its `&anchor`, and reused as `*anchor`.
models:
  - name: int_monitor_values
    description: One row per monitor, size of particle and hour with a value.
    columns:
      - &monitor_id {name: monitor_id, data_type: varchar, description: "The monitor, as in `dim_monitor`."}
      - &pollutant {name: pollutant, data_type: varchar, description: "`pm2_5` or `pm10`."}
      - {name: hour_utc, data_type: timestamp, description: '{{ doc("hour_utc") }}'}
      - {name: local_date, data_type: date, description: The date at the location.}
      - &year {name: year, data_type: integer, description: The calendar year.}
      - {name: official, data_type: double precision, description: "The monitor's value. Unit: µg/m³."}

  - name: int_monitor_peers
    description: How each monitor compares with each of its peers, by size of particle and year.
    columns:
      - *monitor_id
      - *pollutant
      - *year
      - {name: peer_id, data_type: varchar, description: The other monitor.}
      - {name: correlation, data_type: double precision, description: Of their hourly values.}
      - {name: ratio, data_type: double precision, description: The monitor's mean over the other's.}
