"""Find a layer's files, and keep them in raw as its next version."""

import hashlib
import shutil
from collections.abc import Iterable
from dataclasses import asdict, dataclass, replace
from pathlib import Path

from airdata_platform.errors import AirdataError, BadInput
from airdata_platform.home import Home
from airdata_platform.lake.raw import RawPartition, sha256_of
from airdata_platform.reading.header import normal_name
from airdata_platform.reading.streams import is_litter
from airdata_platform.sources.areas.options import OPTIONS_FILE, LayerOptions, needs_option
from airdata_platform.sources.areas.source import SOURCE
from airdata_platform.sources.request import Request

MAX_BYTES = 1 << 30
SHAPEFILE_PARTS = (".shp", ".shx", ".dbf", ".prj", ".cpg")


@dataclass(frozen=True)
class _Origin(Request):
    origin: str | None = None
    """The boundary file, or its folder. Without one, nothing is fetched."""


@dataclass(frozen=True)
class LayerRequest(LayerOptions, _Origin):
    """Make these files, read with these options, the layer's next version."""

    @property
    def options(self) -> LayerOptions:
        return LayerOptions(**{name: getattr(self, name) for name in LayerOptions.__dataclass_fields__})


def too_many_bytes(name: str) -> BadInput:
    return BadInput(f"{name} is larger than the limit of {MAX_BYTES >> 30} GiB. Export only the region that you need.")


def boundary_files(names: Iterable[str]) -> list[str]:
    """Of the files in a folder or a zip, those that may hold areas.

    A `.json` file counts only if there is no other, since beside one it is usually a description.
    """
    names = sorted(names)
    certain = [name for name in names if name.lower().endswith((".shp", ".gpkg", ".geojson"))]
    return certain or [name for name in names if name.lower().endswith(".json")]


def _with_its_parts(path: Path) -> list[Path]:
    """The file and, if it is part of a shapefile, the other parts."""
    log = path.with_name(f"{path.name}-wal")
    if log.exists() and log.stat().st_size:
        raise AirdataError(f"{path.name} has changes that are still in {log.name}. Close the program that has it open.")
    if path.suffix.lower() not in SHAPEFILE_PARTS:
        return [path]
    beside = sorted(path.parent.iterdir())
    return [
        part for part in beside if part.stem.lower() == path.stem.lower() and part.suffix.lower() in SHAPEFILE_PARTS
    ]


def _boundary_paths(origin: Path, counts: Path | None) -> list[Path]:
    if not origin.is_dir():
        return _with_its_parts(origin)
    names = [path.name for path in origin.iterdir() if path.is_file() and not is_litter(path.name) and path != counts]
    chosen = boundary_files(names) or sorted(name for name in names if name.lower().endswith(".zip"))
    if not chosen:
        raise AirdataError(f"{origin} has no GeoJSON, shapefile, GeoPackage or zip.")
    return [path for name in chosen for path in _with_its_parts(origin / name)]


def _files(request: LayerRequest) -> list[Path]:
    """The boundary files and the file of counts, once each is known to exist and to be within the limit."""
    origin = Path(request.origin or "")
    counts = Path(request.counts) if request.counts else None
    if not origin.exists():
        raise AirdataError(f"{origin} does not exist.")
    paths = _boundary_paths(origin, counts)
    if counts:
        if counts.name in (path.name for path in paths):
            raise needs_option(f"{counts.name} has the boundaries. To use its own columns, leave out --counts.")
        paths.append(counts)
    for path in paths:
        if not path.is_file():
            raise AirdataError(f"{path} {'is not a file' if path.exists() else 'does not exist'}.")
        if path.stat().st_size > MAX_BYTES:
            raise too_many_bytes(path.name)
    return paths


def _check_options(options: LayerOptions) -> None:
    if options.counts and not options.count_columns:
        raise needs_option("Say which columns of the counts to use, with --dwellings or --population.")
    if options.counts_id and not options.counts:
        raise needs_option("--counts-id names a column of the CSV file that --counts gives. Add that file.")
    if len(set(map(normal_name, options.dwellings))) < len(options.dwellings):
        raise needs_option("--dwellings names one column twice, which would double its counts. Name it once.")


def _options_file(request: LayerRequest) -> bytes:
    return replace(request.options, counts=Path(request.counts).name if request.counts else None).as_json()


def _is_loaded(raw: RawPartition, request: LayerRequest) -> bool:
    """Whether the layer's present version is these files with these options."""
    hashes = [*map(sha256_of, _files(request)), hashlib.sha256(_options_file(request)).hexdigest()]
    return any([file.sha256 for file in delivery.files] == hashes for delivery in raw.active()[-1:])


def requests_for(home: Home, layer: str, origin: Path, options: LayerOptions) -> list[LayerRequest]:
    """A request for the layer's next version, or none if that would be the present one again."""
    _check_options(options)
    request = LayerRequest(partition=layer, origin=str(origin), **asdict(options))
    return [] if _is_loaded(RawPartition(home.lake, SOURCE.name, layer), request) else [request]


def deliver(home: Home, raw: RawPartition, request: LayerRequest) -> None:
    """Carry out a request. Doing so twice changes nothing more."""
    if request.origin is None or _is_loaded(raw, request):
        return
    with home.scratch() as scratch:
        files = [raw.keep(shutil.copyfile(path, scratch / "copy"), path.name, str(path)) for path in _files(request)]
        (scratch / "options").write_bytes(_options_file(request))
        files.append(raw.keep(scratch / "options", OPTIONS_FILE, "the load's options"))
    raw.deliver(f"{raw.partition} version {len(raw.active()) + 1}", files)
