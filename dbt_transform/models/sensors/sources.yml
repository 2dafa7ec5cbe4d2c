# Generated from airdata_platform/sources/sensors/tables.py by `make generated`.
sources:
- name: sensors
  description: Data from Sensor.Community contributors, ODbL 1.0 and DbCL 1.0. Place names from GeoNames, CC BY 4.0.
  schema: '{{ env_var(''AIRDATA_SCHEMA_PREFIX'', '''') }}landing'
  tables:
  - name: concentration
    identifier: sensors_concentration
    description: Hourly particle means per sensor and location.
    config:
      meta:
        dagster:
          asset_key:
          - landing
          - sensors_concentration
    columns:
    - name: sensor_id
      description: Sensor.Community's id of the sensor.
    - name: location_key
      description: Stands for a location id at one position.
    - name: time_id
      description: The UTC hour as a number, such as 2024062213.
    - name: hour_utc
      description: The start of the hour, in UTC.
    - name: local_date
      description: The date at the location when the hour starts; null if the place is unknown.
    - name: is_indoor
      description: Whether the file's name marks the sensor as indoors.
    - name: readings
      description: Distinct readings in the hour, valid or not.
    - name: expected_readings
      description: Readings an hour at the sensor's median interval that day.
    - name: is_complete
      description: Whether each main quantity of the sensor has 75% of `expected_readings`.
    - name: pm10
      description: Mean PM10, the archive's P1, of the readings from 0 to under 1999.9.
    - name: pm2_5
      description: Mean PM2.5, the archive's P2, of the readings from 0 to under 999.9.
    - name: pm1
      description: Mean PM1, the archive's P0, of the readings from 0 to under 999.9.
    - name: pm10_readings
      description: Valid readings behind `pm10`.
    - name: pm2_5_readings
      description: Valid readings behind `pm2_5`.
    - name: pm1_readings
      description: Valid readings behind `pm1`.
    - name: pm10_saturated
      description: Readings at the PM10 ceiling, which `pm10` leaves out.
    - name: pm2_5_saturated
      description: Readings at the PM2.5 ceiling, which `pm2_5` leaves out.
    - name: pm10_stuck
      description: That day, 95% of at least 24 PM10 readings repeated the one before.
    - name: pm2_5_stuck
      description: That day, 95% of at least 24 PM2.5 readings repeated the one before.
    - name: humidity_pct
      description: Mean relative humidity.
    - name: is_comparable
      description: False for the PPD42NS, which measures other size bands.
    - name: partition_id
      description: The partition that holds the row.
  - name: climate
    identifier: sensors_climate
    description: Hourly temperature, humidity and pressure per sensor and location.
    config:
      meta:
        dagster:
          asset_key:
          - landing
          - sensors_climate
    columns:
    - name: sensor_id
      description: Sensor.Community's id of the sensor.
    - name: location_key
      description: Stands for a location id at one position.
    - name: time_id
      description: The UTC hour as a number, such as 2024062213.
    - name: hour_utc
      description: The start of the hour, in UTC.
    - name: local_date
      description: The date at the location when the hour starts; null if the place is unknown.
    - name: is_indoor
      description: Whether the file's name marks the sensor as indoors.
    - name: readings
      description: Distinct readings in the hour, valid or not.
    - name: expected_readings
      description: Readings an hour at the sensor's median interval that day.
    - name: is_complete
      description: Whether each main quantity of the sensor has 75% of `expected_readings`.
    - name: temperature_c
      description: Mean temperature.
    - name: humidity_pct
      description: Mean relative humidity.
    - name: pressure_hpa
      description: Mean pressure at the sensor's height.
    - name: temperature_c_readings
      description: Valid readings behind `temperature_c`.
    - name: humidity_pct_readings
      description: Valid readings behind `humidity_pct`.
    - name: pressure_hpa_readings
      description: Valid readings behind `pressure_hpa`.
    - name: humidity_pct_stuck
      description: That day, 95% of at least 24 humidity readings repeated the one before, or were at most 1 or from 99.9.
    - name: partition_id
      description: The partition that holds the row.
  - name: sightings
    identifier: sensors_sightings
    description: One row per sensor, location and day.
    config:
      meta:
        dagster:
          asset_key:
          - landing
          - sensors_sightings
    columns:
    - name: day
      description: The UTC day.
    - name: sensor_id
      description: Sensor.Community's id of the sensor.
    - name: location_key
      description: Stands for a location id at one position.
    - name: sensor_type
      description: The model, in capitals, such as `SDS011`.
    - name: is_indoor
      description: Whether the file's name marks the sensor as indoors.
    - name: last_hour_utc
      description: The last hour with a reading there.
    - name: hours
      description: Hours with a reading.
    - name: partition_id
      description: The partition that holds the row.
  - name: locations
    identifier: sensors_locations
    description: One row per location and day, with its place.
    config:
      meta:
        dagster:
          asset_key:
          - landing
          - sensors_locations
    columns:
    - name: day
      description: The UTC day.
    - name: location_key
      description: Stands for a location id at one position.
    - name: location_id
      description: Sensor.Community's id of the station. It may be kept through a move.
    - name: latitude
      description: Null if blank or 0/0.
    - name: longitude
      description: Null if blank or 0/0.
    - name: city
      description: The settlement.
    - name: state
      description: The country's first-level region.
    - name: country
      description: The country's English name.
    - name: country_code
      description: ISO 3166 code of the country.
    - name: zipcode
      description: The postcode; only Nominatim gives one.
    - name: timezone
      description: The IANA time zone.
    - name: geocoded_by
      description: How it was placed.
    - name: partition_id
      description: The partition that holds the row.
