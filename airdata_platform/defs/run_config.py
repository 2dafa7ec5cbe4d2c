"""Run configuration. By default a run loads its own partition from the configured source."""

import dataclasses
from collections.abc import Sequence
from functools import cache
from typing import Any, get_type_hints

import dagster as dg
import pydantic

from airdata_platform.defs.keys import raw_step
from airdata_platform.sources.interface import Loader, Request, RunOptions


class Batch(dg.ConfigurableResource):
    """The partitions that a run covers, and how. By default that is the run's own partition."""

    partitions: list[str] | None = pydantic.Field(
        default=None,
        description="All the partitions to load, with the run's own one last. A command loads many in one run, "
        "because a run costs more than a small partition does.",
    )
    rebuild: bool = pydantic.Field(
        default=False,
        description="Make everything again from raw. Rows that only the warehouse still has are dropped.",
    )
    attended: bool = pydantic.Field(
        default=False, description="Someone is waiting at a terminal, so a passing fault is not retried."
    )
    side_by_side: bool = pydantic.Field(
        default=False,
        description="Fetch and stage many partitions in worker processes. The UI's runs already share the cores.",
    )


def _config_fields(declaration: type) -> dict[str, Any]:
    """A dataclass's fields in the form that `pydantic.create_model` takes."""
    types, fields = get_type_hints(declaration), {}
    for field in dataclasses.fields(declaration):
        default: Any = ...
        if field.default is not dataclasses.MISSING:
            default = field.default
        elif field.default_factory is not dataclasses.MISSING:
            default = field.default_factory()
        fields[field.name] = (types[field.name], default)
    return fields


@cache
def fetch_config_type(source: Loader) -> type[dg.Config]:
    """The config of a source's raw step: its own options, and `requests` of its own shape."""
    request: Any = pydantic.create_model("Request", __base__=dg.Config, **_config_fields(source.request_type))
    requests = pydantic.Field(default=None, description="What to fetch. Left out, the run follows the settings.")
    fields = _config_fields(source.options_type) | {"requests": (list[request] | None, requests)}
    config: type[dg.Config] = pydantic.create_model("FetchConfig", __base__=dg.Config, **fields)
    return config


def read_fetch_config(source: Loader, config: dg.Config) -> tuple[list[Request] | None, RunOptions]:
    values = config.model_dump()
    sent = values.pop("requests")
    requests = None if sent is None else [source.request_type(**fields) for fields in sent]
    return requests, source.options_type(**values)


def run_config(batch: Batch, source: Loader | None = None, requests: Sequence[Request] = ()) -> dict[str, Any]:
    """Config for a run in which the raw step of `source` fetches these requests and nothing else."""
    config: dict[str, Any] = {"resources": {"batch": {"config": batch.model_dump()}}}
    if source:
        fields = [dataclasses.asdict(request) for request in requests]
        config["ops"] = {raw_step(source): {"config": {"requests": fields}}}
    return config
