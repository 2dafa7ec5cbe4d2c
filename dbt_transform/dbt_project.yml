name: airdata
version: 0.1.0
profile: airdata

flags:
  send_anonymous_usage_stats: false

# A model's tag names the source that must be loaded before it is built.
models:
  airdata:
    +materialized: table
    +incremental_strategy: replace_changed
    +on_schema_change: sync_all_columns
    airbnb:
      +schema: airbnb
      +tags: [airbnb]
      intermediate:
        +schema: landing
    sensors:
      +schema: air
      +tags: [sensors]
      intermediate:
        +schema: landing
