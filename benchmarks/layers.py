"""A generated layer of areas that covers the listings of `inputs.snapshot`."""

from pathlib import Path

import numpy as np
import numpy.typing as npt
import shapely

from benchmarks.inputs import kept

_CITY = shapely.box(-74, 40.6, -73.75, 40.85)
_METRE = 1 / 100_000
"""Roughly, in degrees."""


def _winding(points: npt.NDArray) -> npt.NDArray:
    """Bend straight boundaries as streets and streams do. Neighbours are bent alike, so they still meet."""
    across = points[:, ::-1] / _METRE
    return np.round(points + _METRE * (12 * np.sin(across / 37) + 2 * np.sin(across / 7)), 7)


@kept
def layer(folder: Path, areas: int, points: int) -> None:
    """`areas.geojson`, whose areas have uneven sizes and about as many `points` each on average."""
    west, south, east, north = _CITY.bounds
    seeds = np.random.default_rng(1).uniform((west, south), (east, north), (areas, 2))
    cells = shapely.intersection(shapely.get_parts(shapely.voronoi_polygons(shapely.multipoints(seeds))), _CITY)
    shapes = shapely.transform(shapely.segmentize(cells, shapely.length(cells).mean() / points), _winding)
    features = (
        f'{{"type": "Feature", "properties": {{"code": "{number:06}", "dwellings": 700}}, "geometry": {shape}}}'
        for number, shape in enumerate(shapely.to_geojson(shapes))
    )
    (folder / "areas.geojson").write_text(f'{{"type": "FeatureCollection", "features": [{",".join(features)}]}}')
