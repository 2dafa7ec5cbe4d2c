"""Export the public tables as a Frictionless data package."""

import json
import shutil
import tempfile
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv as arrow_csv
import pyarrow.parquet as pq

from airdata_platform import progress
from airdata_platform.answers.dictionary import Entry, entries
from airdata_platform.answers.spreadsheet import FORMULA
from airdata_platform.errors import AirdataError
from airdata_platform.home import Home
from airdata_platform.lake.raw import sha256_of
from airdata_platform.sources import registry
from airdata_platform.warehouse.base import Session

PACKAGE, NAME = "datapackage.json", "airdata-export"
# A rejected record may be a review.
PERSONAL = {"dim_reviewer": {"reviewer_name"}, "fact_review": {"comments"}, "rejects": {"record", "reason"}}
_FIELD_TYPES = (
    (pa.types.is_integer, "integer"),
    (pa.types.is_floating, "number"),
    (pa.types.is_decimal, "number"),
    (pa.types.is_boolean, "boolean"),
    (pa.types.is_date, "date"),
    (pa.types.is_timestamp, "datetime"),
)


def _for_csv(batch: pa.RecordBatch) -> pa.Table:
    """The batch with times in ISO form, and an apostrophe before text that a spreadsheet would run."""

    def cells(values: pa.Array) -> pa.Array:
        if pa.types.is_timestamp(values.type):
            return pc.strftime(values, "%Y-%m-%dT%H:%M:%SZ")
        return pc.replace_substring_regex(values, f"({FORMULA})", r"'\1") if pa.types.is_string(values.type) else values

    return pa.table(list(map(cells, batch.columns)), batch.schema.names)


def _write_table(reader: pa.RecordBatchReader, path: Path) -> None:
    if path.suffix == ".parquet":
        # Without this note pandas reads an integer column that has a null as floats, and so rounds ids.
        exact = reader.schema.empty_table().to_pandas(
            types_mapper={pa.int64(): pd.Int64Dtype(), pa.int32(): pd.Int32Dtype()}.get
        )
        schema = pa.Schema.from_pandas(exact, preserve_index=False)
        with pq.ParquetWriter(path, reader.schema.with_metadata(schema.metadata), compression="zstd") as parquet:
            for batch in reader:
                parquet.write_batch(batch)
        return
    with arrow_csv.CSVWriter(path, _for_csv(pa.RecordBatch.from_pylist([], reader.schema)).schema) as csv:
        for batch in reader:
            csv.write_table(_for_csv(batch))


def _resource(path: Path, description: str, source_names: Iterable[str], generated: bool) -> dict[str, Any]:
    origins = [] if generated else [registry.get(name) for name in source_names]
    resource = {"name": path.stem, "path": path.name, "format": path.suffix[1:], "description": description}
    return resource | {
        "hash": f"sha256:{sha256_of(path)}",
        "licenses": [{"name": name, "path": url} for source in origins for name, url in source.licenses.items()],
        "sources": [{"title": source.credit} for source in origins],
    }


def _fields(schema: pa.Schema, entry: Entry) -> list[dict[str, str]]:
    kinds = (next((name for test, name in _FIELD_TYPES if test(field.type)), "string") for field in schema)
    return [
        {"name": name, "type": kind, "description": entry.columns.get(name, "")}
        for name, kind in zip(schema.names, kinds, strict=True)
    ]


def _write_boundaries(session: Session, path: Path) -> bool:
    """Write the neighbourhoods as GeoJSON, and return whether any has a boundary."""
    sql = (
        "select city, neighbourhood, neighbourhood_group, boundary from dim_neighbourhood where boundary_date "
        "is not null"
    )
    features = [
        {"type": "Feature", "geometry": json.loads(row.pop("boundary")), "properties": row}
        for row in session.records(f"{sql} order by city, neighbourhood")
    ]
    if features:
        path.write_text(json.dumps({"type": "FeatureCollection", "features": features}))
    return bool(features)


def _table_resource(
    session: Session, table: tuple[str, str], entry: Entry, columns: list[str], path: Path, generated: bool
) -> dict[str, Any]:
    """Write one table, and return its entry in the package."""
    reader = session.batches(session.prefix + ".".join(table), columns)
    _write_table(reader, path)
    resource = _resource(path, entry.description, entry.sources, generated)
    resource["schema"] = {"fields": _fields(reader.schema, entry)}
    if path.suffix == ".csv":
        resource["encoding"] = "utf-8"
        resource["dialect"] = {"delimiter": ",", "doubleQuote": True, "skipInitialSpace": False}
    return resource


def _package(resources: list[dict[str, Any]], generated: bool) -> dict[str, Any]:
    """The content of `datapackage.json`. The format allows no empty lists, so those are left out."""
    licenses = {licence["name"]: licence for resource in resources for licence in resource["licenses"]}
    package: dict[str, Any] = {"name": NAME}
    package["title"] = "Generated demo data: no row is real" if generated else "Tables of an airdata warehouse"
    if licenses:
        package["licenses"] = list(licenses.values())
    package["resources"] = [{key: value for key, value in resource.items() if value != []} for resource in resources]
    return package


def _write_all(home: Home, folder: Path, form: str, left_out: Mapping[str, set[str]]) -> None:
    """`left_out` names, by table, the columns that are not exported."""
    resources = []
    with home.warehouse.reader() as session:
        existing = session.columns()
        tables = {table: entry for table, entry in entries(home).items() if table in existing}
        with progress.task("Exporting", len(tables), "tables") as advance:
            for (schema, name), entry in tables.items():
                hidden = {"boundary", *left_out.get(name, ())}
                columns = [column for column in existing[schema, name] if column not in hidden]
                path = folder / f"{schema}.{name}.{form}"
                resources.append(_table_resource(session, (schema, name), entry, columns, path, home.is_demo))
                advance(1)
        boundaries = folder / "boundaries.geojson"
        if ("airbnb", "dim_neighbourhood") in existing and _write_boundaries(session, boundaries):
            resources.append(_resource(boundaries, "Neighbourhood boundaries.", ["airbnb"], home.is_demo))
    (folder / PACKAGE).write_text(json.dumps(_package(resources, home.is_demo), indent=1))


def _earlier_export(out: Path) -> list[Path]:
    """The files of an earlier export in `out`, which may be replaced. Raises if it holds anything else."""
    if not out.exists() or not any(out.glob("[!.]*")):
        return []
    try:
        package = json.loads((out / PACKAGE).read_bytes())
        if package["name"] == NAME:
            return [out / Path(resource["path"]).name for resource in package["resources"]]
    except (OSError, ValueError, KeyError, TypeError):
        pass
    raise AirdataError(f"{out} is not empty, and is no earlier export. Choose another folder.")


def write_export(home: Home, out: Path, form: str, *, with_review_text: bool = False) -> Path:
    out = out.expanduser().resolve()
    earlier = _earlier_export(out)
    out.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".draft", dir=out) as draft:
        _write_all(home, Path(draft), form, {} if with_review_text else PERSONAL)
        for path in earlier:
            path.unlink(missing_ok=True)
        for path in sorted(Path(draft).iterdir(), key=lambda path: path.name == PACKAGE):
            shutil.move(path, out / path.name)
    return out / PACKAGE
