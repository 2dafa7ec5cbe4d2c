# A column that several models have is described once, at its `&anchor`, and reused as `*anchor`.
models:
  - name: int_location_monitors
    description: Each location with each monitor within 2 km.
    columns:
      - &location_key {name: location_key, data_type: bigint, description: "The location, as in `dim_location`."}
      - &monitor_id {name: monitor_id, data_type: varchar, description: "The monitor, as in `dim_monitor`."}
      - {name: km, data_type: double precision, description: "The distance. Unit: km."}

  - name: int_particle_sensors
    description: Each particle sensor at each of its locations, by size of particle.
    columns:
      - &sensor_id {name: sensor_id, data_type: bigint, description: '{{ doc("sensor_id") }}'}
      - *location_key
      - {name: is_comparable, data_type: boolean, description: '{{ doc("is_comparable") }}'}
      - {name: sensor_type, data_type: varchar, description: '{{ doc("sensor_type") }}'}
      - {name: is_indoor, data_type: boolean, description: Whether it was indoors on all of its days there.}
      - {name: first_day, data_type: date, description: Its first UTC day there.}
      - &last_day {name: last_day, data_type: date, description: The last.}
      - &pollutant {name: pollutant, data_type: varchar, description: "`pm2_5` or `pm10`."}
      - &is_mostly_wrong {name: is_mostly_wrong, data_type: boolean, description: As in `calibration`.}
      - &own_model {name: own_model, data_type: varchar, description: The key of the sensor's own model.}
      - &pooled_model
        name: pooled_model
        data_type: varchar
        description: The key of the model of its type and region.
      - {name: paired_with, data_type: varchar, description: The monitor to which it is fitted.}
      - &pair_hours {name: pair_hours, data_type: bigint, description: Hours that the two share in all weeks.}

  - name: int_monitor_agreement
    description: >-
      How a monitor's daily means compare with those of each two of its witnesses, on the days that all three have.
      Each witness is also paired with itself.
    columns:
      - *monitor_id
      - *pollutant
      - &year {name: year, data_type: integer, description: The calendar year.}
      - {name: witness, data_type: integer, description: "0 for the sensors within 2 km, or a peer's number."}
      - {name: other_witness, data_type: integer, description: The same or a later one.}
      - {name: correlation, data_type: double precision, description: Of the monitor with the witness.}
      - {name: other_correlation, data_type: double precision, description: Of the monitor with the other.}
      - {name: correlation_between, data_type: double precision, description: Of the two witnesses.}
      - {name: ratio, data_type: double precision, description: The monitor's mean over the witness's.}

  - name: int_monitor_lags
    description: >-
      Sums over a monitor's hours, by week and lag. y is its change from the hour before, and x is that of a witness.
    columns:
      - *monitor_id
      - *year
      - &monday {name: day, data_type: date, description: The UTC week's Monday.}
      - {name: hours_late, data_type: integer, description: "The lag, up to 12 either way; positive if it is late."}
      - {name: witness, data_type: varchar, description: "The mean of the `sensors` near it, or of its `peers`."}
      - {name: hours, data_type: bigint, description: The hours compared.}
      - &sum_x {name: sum_x, data_type: double precision, description: The sum of x.}
      - &sum_y {name: sum_y, data_type: double precision, description: The sum of y.}
      - &sum_xx {name: sum_xx, data_type: double precision, description: The sum of x times x.}
      - &sum_xy {name: sum_xy, data_type: double precision, description: The sum of x times y.}
      - &sum_yy {name: sum_yy, data_type: double precision, description: The sum of y times y.}

  - name: int_monitor_stamps
    description: Each monitor's deliveries, to tell which monitors have changed since the sums were made.
    columns: &stamps
      - {name: place_id, data_type: varchar, description: "The monitor or location, as in `dim_place`."}
      - {name: stamp, data_type: varchar, description: A hash of what is watched; null if the row is gone.}
      - {name: changed_with, data_type: bigint, description: A partition of the build in which it came or went.}

  - name: int_trust_stamps
    description: The same for each size and year in which a monitor is trusted.
    columns: *stamps

  - name: int_place_stamps
    description: The same for the formulas that calibrate a location's sensors, and for a monitor's city.
    columns: *stamps

  - name: int_trusted_values
    description: The monitors' values in the years in which they are trusted, less their flagged days.
    columns:
      - *monitor_id
      - *pollutant
      - &hour_utc {name: hour_utc, data_type: timestamp, description: '{{ doc("hour_utc") }}'}
      - &local_date {name: local_date, data_type: date, description: The date at the location.}
      - *year
      - {name: official, data_type: double precision, description: "The monitor's value. Unit: µg/m³."}

  - name: int_calibration_weeks
    description: >-
      Sums over the hours that a sensor shares with a monitor near it, by week. x is the raw value or a power of it,
      z is x times the humidity as a share, and y is the monitor's value. Every fit and error follows from them.
    columns:
      - *sensor_id
      - *location_key
      - *monitor_id
      - *pollutant
      - *monday
      - &has_humidity {name: has_humidity, data_type: boolean, description: Whether these are the hours with humidity.}
      - &hours {name: hours, data_type: bigint, description: Hours that the sensor and the monitor share.}
      - {name: line_x, data_type: double precision, description: The sum of x.}
      - {name: line_z, data_type: double precision, description: The sum of z.}
      - {name: line_xx, data_type: double precision, description: The sum of x times x.}
      - {name: line_xz, data_type: double precision, description: The sum of x times z.}
      - {name: line_zz, data_type: double precision, description: The sum of z times z.}
      - {name: line_xy, data_type: double precision, description: The sum of x times y.}
      - {name: line_zy, data_type: double precision, description: The sum of z times y.}
      - {name: bend_x, data_type: double precision, description: The same with the power 0.75.}
      - {name: bend_z, data_type: double precision, description: The same with the power 0.75.}
      - {name: bend_xx, data_type: double precision, description: The same with the power 0.75.}
      - {name: bend_xz, data_type: double precision, description: The same with the power 0.75.}
      - {name: bend_zz, data_type: double precision, description: The same with the power 0.75.}
      - {name: bend_xy, data_type: double precision, description: The same with the power 0.75.}
      - {name: bend_zy, data_type: double precision, description: The same with the power 0.75.}
      - {name: root_x, data_type: double precision, description: The same with the power 0.5.}
      - {name: root_z, data_type: double precision, description: The same with the power 0.5.}
      - {name: root_xx, data_type: double precision, description: The same with the power 0.5.}
      - {name: root_xz, data_type: double precision, description: The same with the power 0.5.}
      - {name: root_zz, data_type: double precision, description: The same with the power 0.5.}
      - {name: root_xy, data_type: double precision, description: The same with the power 0.5.}
      - {name: root_zy, data_type: double precision, description: The same with the power 0.5.}
      - *sum_y
      - *sum_yy
      - &baseline_hours {name: baseline_hours, data_type: bigint, description: Those of `hours` that a peer has too.}
      - &baseline_squared_error
        name: baseline_squared_error
        data_type: double precision
        description: The sum of the squared errors of the mean of the monitor's peers, over those hours.
      - &first_day {name: first_day, data_type: date, description: The first UTC day of those hours.}
      - *last_day
      - &lowest_raw {name: lowest_raw, data_type: double precision, description: The lowest raw value.}
      - &highest_raw {name: highest_raw, data_type: double precision, description: The highest.}
      - &lowest_humidity_pct {name: lowest_humidity_pct, data_type: double precision, description: The lowest humidity.}
      - &highest_humidity_pct {name: highest_humidity_pct, data_type: double precision, description: The highest.}

  - name: int_model_weeks
    description: Those sums with the chosen monitor, by exponent, once for the sensor's own model and once for its pool.
    columns:
      - *sensor_id
      - *location_key
      - *pollutant
      - {name: week_number, data_type: bigint, description: "Weeks since Monday, 1 January 1900."}
      - *has_humidity
      - &exponent
        name: exponent
        data_type: double precision
        description: The formula's x is the raw value to this power.
      - *monitor_id
      - *pair_hours
      - *hours
      - *sum_x
      - {name: sum_z, data_type: double precision, description: The sum of z.}
      - *sum_xx
      - {name: sum_xz, data_type: double precision, description: The sum of x times z.}
      - {name: sum_zz, data_type: double precision, description: The sum of z times z.}
      - *sum_xy
      - {name: sum_zy, data_type: double precision, description: The sum of z times y.}
      - *sum_y
      - *sum_yy
      - {name: raw_error, data_type: double precision, description: The sum of raw less official.}
      - {name: raw_squared_error, data_type: double precision, description: The sum of its squares.}
      - *baseline_hours
      - *baseline_squared_error
      - *first_day
      - *last_day
      - *lowest_raw
      - *highest_raw
      - *lowest_humidity_pct
      - *highest_humidity_pct
      - *own_model
      - *pooled_model
      - *is_mostly_wrong
      - &model_key
        name: model_key
        data_type: varchar
        description: Names the model. Sensors that share a pooled one have the same.
      - {name: is_pooled, data_type: boolean, description: Whether the model is that of the sensor's type and region.}
      - {name: fold, data_type: bigint, description: "What is held out in turn: the week, or the location in a pool."}

  - name: int_calibration_forms
    description: Each form of each model, with its held-out error and its coefficients.
    columns:
      - *model_key
      - *pollutant
      - *exponent
      - {name: with_humidity, data_type: boolean, description: Whether the form uses humidity.}
      - &rmse
        name: rmse
        data_type: double precision
        description: "The model's root mean square error on held-out hours. Unit: µg/m³."
      - &bias {name: bias, data_type: double precision, description: "Its mean error on them. Unit: µg/m³."}
      - {name: folds_improved, data_type: bigint, description: Folds in which it beats raw.}
      - &intercept
        name: intercept
        data_type: double precision
        description: The calibrated value is `intercept + slope * x`, and at least 0.
      - &slope {name: slope, data_type: double precision, description: See `intercept`.}
      - &humid_intercept
        name: humid_intercept
        data_type: double precision
        description: With humidity it is `humid_intercept + (humid_slope + humidity_slope * humidity_pct / 100) * x`.
      - &humid_slope {name: humid_slope, data_type: double precision, description: See `humid_intercept`.}
      - &humidity_slope {name: humidity_slope, data_type: double precision, description: See `humid_intercept`.}

  - name: int_calibration_models
    description: Each model in its best form, and whether it may be used.
    columns:
      - *model_key
      - *pollutant
      - *monitor_id
      - {name: reason, data_type: varchar, description: Why it may not; null if it may.}
      - name: form
        data_type: varchar
        description: "`line`, `power 0.75` or `square root`, which may be followed by `with humidity`."
      - {name: stations, data_type: bigint, description: "Locations behind the model: 1, unless it is pooled."}
      - {name: weeks, data_type: bigint, description: "Weeks behind it, from Monday in UTC."}
      - *hours
      - *first_day
      - *last_day
      - name: raw_rmse
        data_type: double precision
        description: "Root mean square error of the raw values. Unit: µg/m³."
      - name: raw_bias
        data_type: double precision
        description: "Their mean error; negative if the sensor reads low. Unit: µg/m³."
      - *rmse
      - *bias
      - name: r2
        data_type: double precision
        description: The share of the monitor's variance that it explains on them.
      - name: baseline_rmse
        data_type: double precision
        description: >-
          The error of using no sensor, but the mean of the monitor's trusted peers; null with none. Unit: µg/m³.
      - *baseline_hours
      - *exponent
      - *intercept
      - *slope
      - *humid_intercept
      - *humid_slope
      - *humidity_slope
      - name: valid_from_raw
        data_type: double precision
        description: >-
          The lowest raw value that is calibrated: the lowest fitted, less half the fitted range. Unit: µg/m³.
      - name: valid_to_raw
        data_type: double precision
        description: "The highest: the highest fitted, plus half the fitted range. Unit: µg/m³."
      - name: lowest_humidity_pct
        data_type: double precision
        description: The lowest humidity fitted. Below it, or with none, the plain formula serves.
      - name: highest_humidity_pct
        data_type: double precision
        description: The highest, above which the same holds.

  - name: int_model_leads
    description: The errors of a sensor's own formula and of its pool's, on all hours that it shares with its monitor.
    columns:
      - *own_model
      - *pollutant
      - {name: own_rmse, data_type: double precision, description: "Of its own. Unit: µg/m³."}
      - {name: pooled_rmse, data_type: double precision, description: "Of its pool's. Unit: µg/m³."}

  - name: int_model_periods
    description: The periods that each model reaches. They do not overlap.
    columns:
      - *model_key
      - *pollutant
      - {name: valid_from, data_type: date, description: The period's first local day.}
      - {name: valid_to, data_type: date, description: Its last.}

  - name: int_sensor_lots
    description: >-
      An outdoor sensor's hours of one local day, in lots that have the same fault, and all or none of which have
      humidity. Any formula's mean over a lot follows from its row.
    columns:
      - *sensor_id
      - *location_key
      - *local_date
      - *pollutant
      - {name: fault, data_type: varchar, description: "Why no model may calibrate them, as in `int_sensor_hours`."}
      - {name: hours, data_type: bigint, description: How many they are.}
      - {name: line_x, data_type: double precision, description: "The mean of x, which is the raw value."}
      - {name: line_humidity_pct, data_type: double precision, description: "The mean humidity, weighted by x."}
      - {name: bend_x, data_type: double precision, description: The same with the power 0.75.}
      - {name: bend_humidity_pct, data_type: double precision, description: The same with the power 0.75.}
      - {name: root_x, data_type: double precision, description: The same with the power 0.5.}
      - {name: root_humidity_pct, data_type: double precision, description: The same with the power 0.5.}
      - *lowest_raw
      - *highest_raw
      - *lowest_humidity_pct
      - *highest_humidity_pct
