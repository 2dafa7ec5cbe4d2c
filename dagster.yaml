# Read by `dagster dev` in this checkout when DAGSTER_HOME is unset.
telemetry:
  enabled: false
