"""What `celery --app` loads. It takes its broker from the run launcher in DAGSTER_HOME, so the two cannot differ."""

from dagster import DagsterInstance
from dagster_celery.launcher import CeleryRunLauncher
from dagster_celery.tasks import create_execute_job_task

with DagsterInstance.get() as _instance:
    if not isinstance(_launcher := _instance.run_launcher, CeleryRunLauncher):
        raise SystemExit("The dagster.yaml in DAGSTER_HOME has no Celery run launcher. See deploy/celery.")
    app = _launcher.celery

create_execute_job_task(app)
