"""A home's definitions and instance, driven as the UI and the daemon drive them."""

from contextlib import contextmanager
from datetime import UTC, datetime

import dagster as dg

from airdata_platform.defs.graph import definitions
from airdata_platform.defs.instance import open_instance
from airdata_platform.home import Home


def key(name):
    return dg.AssetKey(name.split("/"))


def failure(result):
    return " ".join(event.step_failure_data.error.to_string() for event in result.get_step_failure_events())


def checks(result, partition=None):
    """By `asset:check`: the run's own results, or those of one of its partitions."""
    found = [each for each in result.get_asset_check_evaluations() if partition in (None, each.partition)]
    return {each.asset_check_key.to_user_string(): each for each in found}


def materialised(result):
    """The metadata by asset."""
    found = (event.event_specific_data.materialization for event in result.get_asset_materialization_events())
    return {each.asset_key.to_user_string(): {k: v.value for k, v in each.metadata.items()} for each in found}


class Deployment:
    def __init__(self, airdata, instance):
        self.defs, self.instance = definitions(airdata.home), instance
        instance.add_dynamic_partitions("cities", ["boston"])

    def run(self, source, partition=None, config=None, tags=None):
        job = self.defs.resolve_job_def(f"load_{source}")
        return job.execute_in_process(config, self.instance, partition, raise_on_error=False, tags=tags)

    def tick(self, name, cursor=None):
        context = dg.build_sensor_context(cursor=cursor, definitions=self.defs, instance_ref=self.instance.get_ref())
        return self.defs.resolve_sensor_def(name).evaluate_tick(context)

    def scheduled(self, name, *moment):
        repository = self.defs.get_repository_def()
        context = dg.build_schedule_context(self.instance, datetime(*moment, tzinfo=UTC), repository_def=repository)
        return [each.partition_key for each in self.defs.resolve_schedule_def(name).evaluate_tick(context).run_requests]

    def materialise(self, selection, partition=None):
        """Some assets with their checks, or checks alone."""
        if isinstance(selection, list):
            selection = dg.AssetSelection.assets(*map(key, selection))
        job = dg.define_asset_job("selected", selection)
        defs = dg.Definitions.merge(self.defs, dg.Definitions(jobs=[job]))
        return defs.resolve_job_def("selected").execute_in_process(None, self.instance, partition, raise_on_error=False)

    def check(self, *names):
        """Checks alone. Dagster gives such a run no partition."""
        selected = [dg.AssetCheckKey(key(asset), check) for asset, check in (name.split(":") for name in names)]
        return self.materialise(dg.AssetSelection.checks(*selected))

    def reexecute(self, result, *, from_failure):
        """Returns the messages of the steps that failed. AIRDATA_HOME must name the home."""
        strategy = dg.ReexecutionOptions.from_failure if from_failure else lambda id, _: dg.ReexecutionOptions(id)
        job = dg.build_reconstructable_job(__name__, "job_named", (result.dagster_run.job_name,))
        options = strategy(result.run_id, self.instance)
        with dg.execute_job(job, self.instance, reexecution_options=options) as again:
            return failure(again)


def job_named(name):
    return definitions(Home()).resolve_job_def(name)


@contextmanager
def deployment(airdata):
    with open_instance(airdata.home) as instance:
        yield Deployment(airdata, instance)
