"""Add the user's own models and assets to the platform's definitions. A fault of theirs takes nothing else down."""

import sys
import traceback
from importlib import import_module
from types import ModuleType

import dagster as dg

from airdata_platform.defs.io_managers.frames import frame_io_manager, table_name
from airdata_platform.defs.mine.models import user_model_assets
from airdata_platform.errors import AirdataError
from airdata_platform.home import Home
from airdata_platform.pipeline.dbt.project import MINE
from airdata_platform.pipeline.mine.faults import faults_of
from airdata_platform.pipeline.mine.plan import UserPlan
from airdata_platform.pipeline.mine.project import has_models, user_project
from airdata_platform.sources import registry

_JOBS = (dg.JobDefinition, type(dg.define_asset_job("any")))
"""Dagster does not export the class of an asset job that is not resolved yet, nor that of its schedule."""
_SCHEDULES = (dg.ScheduleDefinition, type(dg.build_schedule_from_partitioned_job(dg.define_asset_job("any"))))
_DEFAULT_IO_MANAGER = "io_manager"


def _fault_asset(name: str, message: str) -> dg.Definitions:
    """An asset that stands where the user's would be, and says why they are missing."""
    description = f"{message}\n\nRepair that, then reload the definitions."

    @dg.asset(key=[MINE, name], group_name=MINE, description=description)
    def fault() -> None:
        raise dg.Failure(description, allow_retries=False)

    return dg.Definitions([fault])


def _import(home: Home, name: str) -> ModuleType:
    """The module from the home, or else an installed one."""
    if str(home.path) not in sys.path:
        sys.path.append(str(home.path))
    return import_module(name.removesuffix(".py"))


def _definitions_in(module: ModuleType) -> dg.Definitions:
    """The module's `Definitions` if it has one, and otherwise its assets, checks, jobs, schedules and sensors."""
    values = list(vars(module).values())
    if declared := [value for value in values if isinstance(value, dg.Definitions)]:
        return declared[-1]
    return dg.Definitions(
        dg.load_assets_from_modules([module], include_specs=True),
        asset_checks=dg.load_asset_checks_from_modules([module]),
        jobs=[value for value in values if isinstance(value, _JOBS)],
        schedules=[value for value in values if isinstance(value, _SCHEDULES)],
        sensors=[value for value in values if isinstance(value, dg.SensorDefinition)],
    )


def _refuse_shared_tables(defs: dg.Definitions) -> None:
    """Raise if two assets would store their frames in one table."""
    seen: dict[str, dg.AssetKey] = {}
    for assets in defs.assets or ():
        for key in assets.keys if isinstance(assets, dg.AssetsDefinition) else ():
            other = seen.setdefault(table_name(key), key)
            if other != key:
                names = f"{other.to_user_string()} and {key.to_user_string()}"
                raise AirdataError(f"The assets {names} would both be stored as {MINE}.{table_name(key)}.")


def _with_user_assets(home: Home, name: str, platform: dg.Definitions) -> dg.Definitions:
    own = _definitions_in(_import(home, name))
    _refuse_shared_tables(own)
    own = own.map_asset_specs(
        func=lambda spec: spec.replace_attributes(group_name=MINE) if spec.group_name in (None, "default") else spec
    )
    if _DEFAULT_IO_MANAGER not in (own.resources or {}):
        own = dg.Definitions.merge(own, dg.Definitions(resources={_DEFAULT_IO_MANAGER: frame_io_manager()}))
    merged = dg.Definitions.merge(platform, own)
    dg.Definitions.validate_loadable(merged)
    return merged


def _where(error: Exception, home: Home) -> str:
    """The last place in the home's own files that the error passed through, if any."""
    frames = [frame for frame in traceback.extract_tb(error.__traceback__) if frame.filename.startswith(str(home.path))]
    return f" at {frames[-1].filename}, line {frames[-1].lineno}" if frames else ""


def _with_user_models(home: Home, platform: dg.Definitions) -> dg.Definitions:
    try:
        project = user_project(home, registry.NAMES)
        merged = dg.Definitions.merge(platform, dg.Definitions(user_model_assets(project)))
        faults = faults_of(project, UserPlan(), {})
    except (AirdataError, OSError, dg.DagsterError) as error:
        merged, faults = platform, [f"Your models cannot be shown: {error}"]
    return dg.Definitions.merge(merged, _fault_asset("broken_models", "\n\n".join(faults))) if faults else merged


def with_user_definitions(home: Home, platform: dg.Definitions) -> dg.Definitions:
    defs = _with_user_models(home, platform) if has_models(home) else platform
    if not (name := home.settings.definitions):
        return defs
    try:
        return _with_user_assets(home, name, defs)
    except Exception as error:
        fault = f"The module {name} cannot be loaded{_where(error, home)}. {type(error).__name__}: {error}"
    print(fault, file=sys.stderr)
    return dg.Definitions.merge(defs, _fault_asset("broken_definitions", fault))
