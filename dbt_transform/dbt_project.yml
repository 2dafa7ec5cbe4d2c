name: airdata
version: 0.3.0
profile: airdata

flags:
  send_anonymous_usage_stats: false

# A model's tag names the source that must be loaded before it is built.
models:
  airdata:
    +materialized: table
    +on_schema_change: sync_all_columns
    +copy_grants: true
    +pre-hook: "{{ room_to_hash() }}"
    +post-hook: "{{ refresh_statistics() }}"
    airbnb:
      +schema: airbnb
      +tags: [airbnb]
      dim_date: {+dist: all, +sort: [date_time]}
      dim_host: {+dist: host_id, +sort: [host_id]}
      dim_listing_ever: {+dist: listing_id, +sort: [city, listing_id]}
      dim_neighbourhood: {+dist: all, +sort: [city, neighbourhood]}
      marts:
        +sort: [city]
      intermediate:
        +schema: landing
        int_listing_sightings: {+dist: listing_id, +sort: [city, listing_id]}
        int_sent_steps: {+sort: [city, snapshot_date]}
        int_markets: {+sort: [city]}
        int_review_sightings: {+dist: review_id, +sort: [city, review_id]}
    register:
      +schema: airbnb
      +tags: [register]
    sensors:
      +schema: air
      +tags: [sensors]
      dim_location: {+dist: all, +sort: [location_key]}
      sensor_flag: {+dist: location_key, +sort: [local_date, location_key]}
      intermediate:
        +schema: landing
        int_sensor_days: {+dist: sensor_id, +sort: [local_date, location_key]}
        int_positions: {+dist: all, +sort: [position_key]}
    monitors:
      +schema: air
      +tags: [monitors]
      intermediate:
        +pre-hook: "{{ join_by_hashing() }}"
        +schema: landing
    calibration:
      +schema: air
      +tags: [monitors, sensors]
      +pre-hook: "{{ join_by_hashing() }}"
      intermediate:
        +schema: landing
    # These need sensors or monitors, which each says in its `meta.any_source`.
    air:
      +schema: air
      +pre-hook: "{{ join_by_hashing() }}"
      dim_place: {+dist: all, +sort: [place_id]}
      place_daily: {+dist: place_id, +sort: [local_date, place_id]}
      intermediate:
        +schema: landing
        int_station_days: {+dist: place_id, +sort: [local_date, place_id]}
    areas:
      +schema: areas
      +tags: [areas]
      intermediate:
        +schema: landing
    nearby:
      +schema: air
      +tags: [airbnb, sensors]
    bookings:
      +tags: [bookings]
      # On a server, `staging` may be someone else's, so only DuckDB has these views.
      staging:
        +schema: staging
        +materialized: view
        +enabled: "{{ (target.type == 'duckdb') | as_bool }}"
      bronze:
        +schema: bronze
      intermediate:
        +schema: landing
        +materialized: view
      silver:
        +schema: silver
      gold:
        +schema: gold
        fact: {+dist: booking_id, +sort: [booking_id]}
        obt: {+dist: booking_id, +sort: [booking_id]}

snapshots:
  airdata:
    +schema: gold
    +tags: [bookings]
    +post-hook: "{{ refresh_statistics() }}"
    +strategy: timestamp
    +updated_at: created_at
    +dbt_valid_to_current: cast('9999-12-31' as timestamp)
