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


def _resource(path: Path, description: str, of: Iterable[str], generated: bool) -> dict[str, Any]:
    origins = [] if generated else [registry.get(name) for name in of]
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


def _write_all(home: Home, folder: Path, form: str, left_out: Mapping[str, set[str]]) -> None:
    resources = []
    with home.warehouse.reader() as session:
        held = session.columns()
        tables = {name: entry for name, entry in entries(home).items() if name in held}
        with progress.task("Exporting", len(tables), "tables") as advance:
            for (schema, table), entry in tables.items():
                columns = [name for name in held[schema, table] if name not in {"boundary", *left_out.get(table, ())}]
                reader, path = (
                    session.batches(f"{session.prefix}{schema}.{table}", columns),
                    folder / f"{schema}.{table}.{form}",
                )
                _write_table(reader, path)
                resource = _resource(path, entry.description, entry.sources, home.is_demo)
                resource["schema"] = {"fields": _fields(reader.schema, entry)}
                if form == "csv":
                    resource |= {
                        "encoding": "utf-8",
                        "dialect": {"delimiter": ",", "doubleQuote": True, "skipInitialSpace": False},
                    }
                resources.append(resource)
                advance(1)
        if ("airbnb", "dim_neighbourhood") in held and _write_boundaries(
            session, path := folder / "boundaries.geojson"
        ):
            resources.append(_resource(path, "Neighbourhood boundaries.", ["airbnb"], home.is_demo))
    resources = [{key: value for key, value in resource.items() if value != []} for resource in resources]
    licenses = list({each["name"]: each for resource in resources for each in resource.get("licenses", ())}.values())
    title = "Generated demo data: no row is real" if home.is_demo else "Tables of an airdata warehouse"
    package = {"name": NAME, "title": title, **({"licenses": licenses} if licenses else {}), "resources": resources}
    (folder / PACKAGE).write_text(json.dumps(package, indent=1))


def _earlier_export(out: Path) -> list[Path]:
    """The files that may be replaced. Anything else in the way is the user's."""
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
