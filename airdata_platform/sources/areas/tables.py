"""A layer's areas, and the index by which SQL finds the area of a point. A partition is one layer."""

from airdata_platform.tables.declaration import Column, Table, Type

DISPLACEMENT_METRES = 150
"""The farthest that Airbnb is reported to move a listing's published position."""
AREA, CORE, REACH = "area", "core", "reach"
SIDES = ("west", "south", "east", "north")


def _degrees(name: str, description: str) -> Column:
    return Column(name, Type.FLOAT, description, "degrees", required=True)


def _count(name: str, description: str) -> Column:
    return Column(name, Type.INTEGER, description, minimum=0)


_LAYER = Column("layer", Type.TEXT, "The name under which the areas were loaded.", required=True)
_AREA_ID = Column("area_id", Type.TEXT, "The area's id, as its file has it.", required=True)
_ZONE = Column("zone_number", Type.INTEGER, "The zone's number in its layer.", required=True)
_BOX = tuple(_degrees(side, f"The {side} side of its bounding box.") for side in SIDES)

AREAS = Table(
    "landing",
    "areas_areas",
    "One row per layer and area.",
    (
        _LAYER,
        _AREA_ID,
        Column("name", Type.TEXT, "The area's name, or its id if it has none.", required=True),
        _count("dwellings", "The sum of the `--dwellings` columns; null if one is missing or suppressed."),
        _count("population", "The `--population` column; null if it is missing or suppressed."),
        Column("square_km", Type.FLOAT, "The area's size, with any water in it.", required=True, minimum=0),
        _degrees("latitude", "Of the area's centre."),
        _degrees("longitude", "Of the area's centre."),
        *_BOX,
        Column("boundary", Type.DOCUMENT, "A GeoJSON MultiPolygon in longitude and latitude.", required=True),
    ),
    key=("area_id",),
)
LAYERS = Table(
    "landing",
    "areas_layers",
    "One row per layer.",
    (_LAYER, _degrees("cell_degrees", "The side of a cell of the layer's grid."), *_BOX),
    key=("layer",),
)
ZONES = Table(
    "landing",
    "areas_zones",
    "One row per zone and cell of the grid that its bounding box touches. A zone is a shape that a point may lie in.",
    (
        Column("cell_x", Type.INTEGER, "Longitude over `cell_degrees`, rounded down.", required=True),
        Column("cell_y", Type.INTEGER, "Latitude over `cell_degrees`, rounded down.", required=True),
        _ZONE,
        _AREA_ID,
        Column(
            "zone_kind",
            Type.TEXT,
            f"`area` is one polygon of the area, `core` is that less {DISPLACEMENT_METRES} m all round, and `reach` "
            "is that plus as much.",
            required=True,
            allowed=(AREA, CORE, REACH),
        ),
        _degrees("band_degrees", "The height of the bands under which the zone's edges are listed."),
        *_BOX,
    ),
)
EDGES = Table(
    "landing",
    "areas_edges",
    "One row per edge of a zone and band of latitude that it passes through. Level edges are left out.",
    (
        _ZONE,
        Column("band", Type.INTEGER, "Latitude over `band_degrees`, rounded down.", required=True),
        _degrees("from_longitude", "Of the edge's south end."),
        _degrees("from_latitude", "Of the edge's south end."),
        _degrees("to_longitude", "Of the edge's north end."),
        _degrees("to_latitude", "Of the edge's north end."),
    ),
)
TABLES = (AREAS, LAYERS, ZONES, EDGES)
