# Runs go to Celery workers, each run whole to one of them.
run_launcher:
  module: dagster_celery.launcher
  class: CeleryRunLauncher
  config:
    broker: {env: DAGSTER_CELERY_BROKER}
    backend: {env: DAGSTER_CELERY_BROKER}
    config_source:
      # A busy worker must not hold a run that an idle one could take.
      worker_disable_prefetch: true
      worker_max_tasks_per_child: 1

storage:
  postgres:
    postgres_db:
      hostname: {env: DAGSTER_PG_HOST}
      port: {env: DAGSTER_PG_PORT}
      db_name: {env: DAGSTER_PG_DB}
      username: {env: DAGSTER_PG_USER}
      password: {env: DAGSTER_PG_PASSWORD}

concurrency:
  runs:
    max_concurrent_runs: 4

# A run whose machine has gone is marked as failed and started again. Bad data is not.
run_monitoring:
  enabled: true
  poll_interval_seconds: 60
  start_timeout_seconds: 1800
run_retries:
  enabled: true
  max_retries: 2
  retry_on_asset_or_op_failure: false

# A run's output would stay on a disk that the UI cannot read. Its events are in PostgreSQL.
compute_logs:
  module: dagster._core.storage.noop_compute_log_manager
  class: NoOpComputeLogManager

freshness: {enabled: true}
retention: {sensor: {purge_after_days: {skipped: 2}}}
nux: {enabled: false}
telemetry: {enabled: false}
