"""Neighbourhood boundaries: one valid, flat shape per name."""

import json
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow as pa
import shapely
from shapely.geometry import shape

from airdata_platform.errors import BadInput
from airdata_platform.reading.streams import Opener, unpacked
from airdata_platform.tables.account import Account

MAX_BYTES = 256 << 20
_WORLD = shapely.box(-180, -90, 180, 90)


@dataclass(frozen=True)
class Boundary:
    name: str
    group: str | None
    area: shapely.MultiPolygon

    def record(self) -> dict[str, Any]:
        box = dict(zip(("west", "south", "east", "north"), self.area.bounds, strict=True))
        named = {"neighbourhood": self.name, "neighbourhood_group": self.group}
        return named | box | {"boundary": shapely.to_geojson(self.area), "has_boundary": True}

    def edges(self) -> pa.Table:
        """Level edges are left out: a ray along a parallel never crosses one."""
        rings = [shapely.get_coordinates(ring) for ring in shapely.get_rings(shapely.get_parts(self.area))]
        ends = np.concatenate([np.hstack([ring[:-1], ring[1:]]) for ring in rings])
        ends = np.where((ends[:, 1] > ends[:, 3])[:, None], ends[:, [2, 3, 0, 1]], ends)[ends[:, 1] != ends[:, 3]]
        return pa.table(list(ends.T), ["from_longitude", "from_latitude", "to_longitude", "to_latitude"])


def _polygons(geometry: shapely.Geometry) -> list[shapely.Polygon]:
    parts = shapely.get_parts(shapely.get_parts(geometry))
    return [part for part in parts if isinstance(part, shapely.Polygon) and not part.is_empty]


def _feature(feature: Any) -> tuple[str, str | None, list[shapely.Polygon]]:
    properties = {name.lower(): value for name, value in (feature.get("properties") or {}).items()}
    name, group = (str(properties.get(key) or "").strip() for key in ("neighbourhood", "neighbourhood_group"))
    if not name:
        raise ValueError("it has no neighbourhood")
    polygons = _polygons(shapely.make_valid(shapely.force_2d(shape(feature["geometry"]))))
    if not polygons or not _WORLD.covers(polygons).all():
        raise ValueError("it has no polygon in degrees")
    return name, group or None, polygons


def read_boundaries(name: str, opener: Opener, account: Account) -> list[Boundary]:
    with unpacked(name, opener) as stream:
        data = stream.read(MAX_BYTES + 1)
    if len(data) > MAX_BYTES:
        raise BadInput(f"{name} is larger than the limit of {MAX_BYTES >> 20} MiB for boundaries.")
    try:
        features = list(json.loads(data)["features"])
    except (ValueError, KeyError, TypeError, RecursionError) as error:
        raise BadInput(f"{name} is not a GeoJSON feature collection ({error}). Get the file again.") from None
    groups: dict[str, str | None] = {}
    parts: dict[str, list[shapely.Polygon]] = {}
    for number, feature in enumerate(features, 1):
        account.read += 1
        try:
            neighbourhood, group, polygons = _feature(feature)
        except (ValueError, KeyError, TypeError, AttributeError, shapely.errors.ShapelyError) as error:
            account.reject(number, f"feature {number} is unusable: {error}", json.dumps(feature))
            continue
        account.duplicate += neighbourhood in parts
        groups.setdefault(neighbourhood, group)
        parts.setdefault(neighbourhood, []).extend(polygons)
    if features and not parts:
        raise BadInput(f"{name} has no usable boundary: {account.rejects[0].reason}.")
    if account.duplicate:
        account.notes.append("features that repeat a name were merged into one boundary")
    return [
        Boundary(name, groups[name], shapely.MultiPolygon(_polygons(shapely.union_all(polygons))))
        for name, polygons in parts.items()
    ]
