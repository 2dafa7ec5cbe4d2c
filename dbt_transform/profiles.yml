# airdata sets these variables when it runs dbt. By hand, DuckDB needs only AIRDATA_HOME, if it is not ~/airdata.
airdata:
  target: "{{ env_var('AIRDATA_DBT_TARGET', 'duckdb') }}"
  outputs:
    duckdb:
      type: duckdb
      path: "{{ env_var('AIRDATA_HOME', env_var('HOME', '.') ~ '/airdata') }}/build/warehouse.duckdb"
      schema: "{{ env_var('AIRDATA_SCHEMA_PREFIX', '') }}landing"
      threads: 1
      config_options:
        autoinstall_known_extensions: false
        memory_limit: "{{ env_var('AIRDATA_MEMORY_LIMIT', '1GB') }}"
        threads: "{{ env_var('AIRDATA_DBT_DUCKDB_THREADS', '4') }}"
      settings:
        TimeZone: UTC
