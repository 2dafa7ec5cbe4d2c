# Dagster with two Celery workers that share no folder. See docs/deploy.md.
name: airdata

x-airdata: &airdata
  build: {context: ../.., dockerfile: deploy/Dockerfile}
  init: true
  restart: unless-stopped
  depends_on:
    postgres: {condition: service_healthy}
    redis: {condition: service_healthy}
  environment:
    AIRDATA_LAKE: ${AIRDATA_LAKE:?set it to s3://bucket/prefix}
    AIRDATA_WAREHOUSE: ${AIRDATA_WAREHOUSE:-postgresql://airdata@postgres/airdata}
    AIRDATA_DAGSTER_HOME: /home/airdata/celery
    DAGSTER_HOME: /home/airdata/celery
    DAGSTER_CELERY_BROKER: redis://redis:6379/0
    DAGSTER_PG_HOST: postgres
    DAGSTER_PG_PORT: "5432"
    DAGSTER_PG_DB: airdata
    DAGSTER_PG_USER: airdata
    DAGSTER_PG_PASSWORD: ${POSTGRES_PASSWORD:?set it to a new password}
    # Passed on if they are set.
    AIRDATA_WAREHOUSE_PASSWORD:
    AIRDATA_SNOWFLAKE_PRIVATE_KEY:
    AIRDATA_S3_ENDPOINT:
    AIRDATA_SCHEMA_PREFIX:
    AIRDATA_READER_ROLE:
    AIRDATA_REDSHIFT_IAM_ROLE:
    AWS_ACCESS_KEY_ID:
    AWS_SECRET_ACCESS_KEY:
    AWS_SESSION_TOKEN:
    AWS_DEFAULT_REGION:

services:
  postgres:
    image: postgres:15
    restart: unless-stopped
    shm_size: 512mb
    environment:
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it to a new password}
      # Text then sorts as it does on the other warehouses.
      POSTGRES_INITDB_ARGS: --locale=C.UTF-8
    ports: ["127.0.0.1:5432:5432"]
    volumes:
      - postgres:/var/lib/postgresql/data
      - ./set_up_role.sql:/docker-entrypoint-initdb.d/set_up_role.sql:ro
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, airdata]
      interval: 5s

  redis:
    image: redis:7
    restart: unless-stopped
    healthcheck:
      test: [CMD, redis-cli, ping]
      interval: 5s

  webserver:
    <<: *airdata
    command: [dagster-webserver, --workspace, workspace.yaml, --host, 0.0.0.0, --port, "3000"]
    # The UI has no login.
    ports: ["127.0.0.1:3000:3000"]

  daemon:
    <<: *airdata
    command: [dagster-daemon, run, --workspace, workspace.yaml]

  worker:
    <<: *airdata
    command: [celery, --app, airdata_platform.defs.celery_worker, worker, --concurrency, "2"]
    deploy: {replicas: 2}

volumes:
  postgres:
