"""The names of a source's job and of its assets before dbt."""

import dagster as dg

from airdata_platform.sources.interface import Source
from airdata_platform.tables.declaration import Table


def job_name(source: Source) -> str:
    return f"load_{source.name}"


def raw_step(source: Source) -> str:
    return f"{source.name}_raw"


def inbox_check_key(source: Source) -> dg.AssetCheckKey:
    return dg.AssetCheckKey(raw_key(source), "inbox_files")


def raw_key(source: Source) -> dg.AssetKey:
    return dg.AssetKey(["raw", source.name])


def staged_key(source: Source, table: Table) -> dg.AssetKey:
    return dg.AssetKey(["staged", source.name, table.name])


def landed_key(source: Source, table: Table) -> dg.AssetKey:
    """An asset has one partition scheme, so each source has an asset of its own for its rows of an `ops` table."""
    if table in source.tables:
        return dg.AssetKey([table.schema, table.name])
    return dg.AssetKey([table.schema, table.name, source.name])
