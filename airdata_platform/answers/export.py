"""Export the public tables as a Frictionless data package."""

import json
import shutil
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv as arrow_csv
import pyarrow.parquet as pq

from airdata_platform import progress
from airdata_platform.answers.citation import Citation, read_citation
from airdata_platform.answers.dictionary import Entry
from airdata_platform.answers.export_content import ExportedTable, choose_content
from airdata_platform.answers.spreadsheet import FORMULA
from airdata_platform.errors import AirdataError
from airdata_platform.home import Home
from airdata_platform.lake.raw import sha256_of
from airdata_platform.tables.ledger import LOADS
from airdata_platform.warehouse.base import Session

PACKAGE, NAME = "datapackage.json", "airdata-export"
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


def _resource(path: Path, entry: Entry, citation: Citation, *, is_private: bool = False) -> dict[str, Any]:
    """A file's entry in the package. One with any private data in it gets no licence."""
    origins = [source for source in citation.sources if source.name in entry.sources and not citation.is_generated]
    licenses = [{"name": name, "path": url} for source in origins for name, url in source.licenses.items()]
    resource = {"name": path.stem, "path": path.name, "format": path.suffix[1:], "description": entry.description}
    return resource | {
        "hash": f"sha256:{sha256_of(path)}",
        **({"private": True} if is_private else {"licenses": licenses}),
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


def _only_of(reader: pa.RecordBatchReader, sources: Sequence[str]) -> pa.RecordBatchReader:
    """The rows of a table in `ops` that are about these sources."""
    wanted = pa.array(sources, pa.string())
    batches = (batch.filter(pc.is_in(batch["source"], wanted)) for batch in reader)
    return pa.RecordBatchReader.from_batches(reader.schema, batches)


def _table_resource(session: Session, table: ExportedTable, path: Path, citation: Citation) -> dict[str, Any]:
    """Write one table, and return its entry in the package."""
    try:
        reader = session.batches(f"{session.prefix}{table.schema}.{table.name}", table.columns)
        if table.schema == LOADS.schema:
            reader = _only_of(reader, [source.name for source in citation.sources])
        _write_table(reader, path)
    except (pa.ArrowInvalid, pa.ArrowNotImplementedError) as error:
        step = " Try --format parquet." if path.suffix == ".csv" else ""
        raise AirdataError(f"{table.schema}.{table.name} cannot be exported: {error}.{step}") from None
    resource = _resource(path, table.entry, citation, is_private=table.is_private)
    resource["schema"] = {"fields": _fields(reader.schema, table.entry)}
    if path.suffix == ".csv":
        resource["encoding"] = "utf-8"
        resource["dialect"] = {"delimiter": ",", "doubleQuote": True, "skipInitialSpace": False}
    return resource


def _package(resources: list[dict[str, Any]], citation: Citation) -> dict[str, Any]:
    """The content of `datapackage.json`. The format allows no empty lists, so those are left out."""
    licenses = {licence["name"]: licence for resource in resources for licence in resource.get("licenses", ())}
    package: dict[str, Any] = {"name": NAME}
    package["title"] = "Tables of an airdata warehouse"
    if citation.is_generated:
        package["title"] = "Generated demo data: no row is real"
    # A package's licences pass to every resource that names none, such as a city's own areas.
    all_are_licensed = all(resource.get("licenses") for resource in resources if resource["sources"])
    if any(resource.get("private") for resource in resources):
        package["private"] = True
        package["description"] = "The resources that are marked private are under no open licence. Do not publish them."
    elif licenses and all_are_licensed:
        package["licenses"] = list(licenses.values())
    package["citation"] = citation.as_dict()
    package["resources"] = [{key: value for key, value in resource.items() if value != []} for resource in resources]
    return package


def _write_all(home: Home, folder: Path, form: str, *, with_review_text: bool, with_private: bool) -> None:
    resources = []
    with home.warehouse.reader() as session:
        content = choose_content(home, session, with_review_text=with_review_text, with_private=with_private)
        citation = read_citation(home, session, sources=content.sources)
        with progress.task("Exporting", len(content.tables), "tables") as advance:
            for table in content.tables:
                path = folder / f"{table.schema}.{table.name}.{form}"
                resources.append(_table_resource(session, table, path, citation))
                advance(1)
        boundaries = folder / "boundaries.geojson"
        has_neighbourhoods = any(table[:2] == ("airbnb", "dim_neighbourhood") for table in content.tables)
        if has_neighbourhoods and _write_boundaries(session, boundaries):
            resources.append(_resource(boundaries, Entry("Neighbourhood boundaries.", {}, ["airbnb"]), citation))
    (folder / PACKAGE).write_text(json.dumps(_package(resources, citation), indent=1))
    if content.left_out:
        progress.say(f"Left out, since it is private: {', '.join(content.left_out)}. --with-private includes it.")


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


def write_export(
    home: Home, out: Path, form: str, *, with_review_text: bool = False, with_private: bool = False
) -> Path:
    out = out.expanduser().resolve()
    earlier = _earlier_export(out)
    out.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".draft", dir=out) as draft:
        _write_all(home, Path(draft), form, with_review_text=with_review_text, with_private=with_private)
        for path in earlier:
            path.unlink(missing_ok=True)
        for path in sorted(Path(draft).iterdir(), key=lambda path: path.name == PACKAGE):
            shutil.move(path, out / path.name)
    return out / PACKAGE
