"""Write a stream of rows as CSV, Parquet or GeoParquet, and boundaries as GeoJSON."""

import json
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from typing import Any, BinaryIO, NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv as arrow_csv
import pyarrow.parquet as pq
import shapely

from airdata_platform.answers.spreadsheet import FORMULA

GEOMETRY = "geometry"
_SHAPES_AT_ONCE = 10_000


class Written(NamedTuple):
    rows: int
    with_fractions: Collection[str] = ()
    """The columns in which a time was written as text with a fraction of a second."""


def is_number(kind: pa.DataType) -> bool:
    return bool(pa.types.is_floating(kind) or pa.types.is_decimal(kind) or pa.types.is_integer(kind))


def _csv_cells(values: pa.Array) -> pa.Array:
    """Times in ISO form and UTC, with no fraction of zero, and an apostrophe before what a spreadsheet would run."""
    if pa.types.is_dictionary(values.type):
        values = values.dictionary_decode()
    if pa.types.is_timestamp(values.type):
        texts = pc.strftime(values.cast(pa.timestamp(values.type.unit)), "%Y-%m-%dT%H:%M:%SZ")
        return pc.replace_substring_regex(texts, r"\.0+Z", "Z")
    if pa.types.is_string(values.type) or pa.types.is_large_string(values.type):
        return pc.replace_substring_regex(values, f"({FORMULA})", r"'\1")
    return values


def write_csv(reader: pa.RecordBatchReader, file: BinaryIO) -> Written:
    times = [number for number, field in enumerate(reader.schema) if pa.types.is_timestamp(field.type)]

    def for_csv(batch: pa.RecordBatch) -> pa.Table:
        return pa.table(list(map(_csv_cells, batch.columns)), batch.schema.names)

    rows, with_fractions = 0, set()
    with arrow_csv.CSVWriter(file, for_csv(pa.RecordBatch.from_pylist([], reader.schema)).schema) as csv:
        for batch in reader:
            cells = for_csv(batch)
            csv.write_table(cells)
            rows += len(batch)
            with_fractions |= {
                reader.schema.names[number]
                for number in times
                if pc.any(pc.match_substring(cells[number], ".")).as_py()
            }
    return Written(rows, with_fractions)


def write_parquet(reader: pa.RecordBatchReader, file: BinaryIO) -> Written:
    # Without this note pandas reads an integer column that has a null as floats, and so rounds ids.
    exact = reader.schema.empty_table().to_pandas(
        types_mapper={pa.int64(): pd.Int64Dtype(), pa.int32(): pd.Int32Dtype()}.get
    )
    metadata = pa.Schema.from_pandas(exact, preserve_index=False).metadata | (reader.schema.metadata or {})
    rows = 0
    with pq.ParquetWriter(file, reader.schema.with_metadata(metadata), compression="zstd") as parquet:
        for batch in reader:
            parquet.write_batch(batch)
            rows += len(batch)
    return Written(rows)


def _points(batch: pa.RecordBatch) -> np.ndarray:
    """Each row's point, or None if its position is unknown or is not in degrees."""
    longitude, latitude = (
        batch[name].cast(pa.float64(), safe=False).to_numpy(zero_copy_only=False) for name in ("longitude", "latitude")
    )
    points = np.asarray(shapely.points(longitude, latitude))
    points[~((abs(longitude) <= 180) & (abs(latitude) <= 90))] = None
    return points


def _geoparquet(
    reader: pa.RecordBatchReader, kept: list[str], shapes_of: Callable[[pa.RecordBatch], np.ndarray], types: list[str]
) -> pa.RecordBatchReader:
    """The `kept` columns and a last one of shapes. With no `crs`, GeoParquet means WGS 84 longitude and latitude."""
    column = {"encoding": "WKB", "geometry_types": types}
    geo = {"version": "1.1.0", "primary_column": GEOMETRY, "columns": {GEOMETRY: column}}
    schema = pa.schema([*map(reader.schema.field, kept), (GEOMETRY, pa.binary())], {"geo": json.dumps(geo)})

    def batches() -> Iterator[pa.RecordBatch]:
        for batch in reader:
            parts = (batch.slice(start, _SHAPES_AT_ONCE) for start in range(0, len(batch), _SHAPES_AT_ONCE))
            wkb = [shape for part in parts for shape in shapely.to_wkb(shapes_of(part), flavor="iso")]
            yield pa.record_batch([*batch.select(kept).columns, pa.array(wkb, pa.binary())], schema=schema)

    return pa.RecordBatchReader.from_batches(schema, batches())


def with_geometry(reader: pa.RecordBatchReader, boundary: str | None) -> pa.RecordBatchReader:
    """The rows as GeoParquet has them, if they have a `boundary` in GeoJSON, or a latitude and a longitude."""
    kinds = dict(zip(reader.schema.names, reader.schema.types, strict=True))
    if GEOMETRY in map(str.lower, kinds):
        return reader
    if boundary:
        kept = [name for name in kinds if name != boundary]
        return _geoparquet(
            reader, kept, lambda batch: shapely.from_geojson(batch[boundary].to_numpy(zero_copy_only=False)), []
        )
    if all(name in kinds and is_number(kinds[name]) for name in ("latitude", "longitude")):
        return _geoparquet(reader, list(kinds), _points, ["Point"])
    return reader


def write_geojson(rows: Iterable[Mapping[str, Any]], file: BinaryIO) -> None:
    """Write a feature for each row, with the GeoJSON in its `boundary` and its other values as properties."""
    features = []
    for row in rows:
        properties = dict(row)
        geometry = json.loads(properties.pop("boundary"))
        features.append({"type": "Feature", "geometry": geometry, "properties": properties})
    file.write(json.dumps({"type": "FeatureCollection", "features": features}).encode())
