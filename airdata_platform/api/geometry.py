"""Give a frame the geometry that its columns describe."""

import geopandas as gpd
import pandas as pd
import shapely

from airdata_platform.errors import AirdataError

_LONGITUDE_AND_LATITUDE = "EPSG:4326"


def with_geometry(frame: pd.DataFrame) -> gpd.GeoDataFrame:
    """A `boundary` becomes the geometry. Without one, `latitude` and `longitude` make points.

    A row that lacks them stays, with None.
    """
    names = list(frame.columns)
    if names.count("boundary") == 1:
        try:
            shapes = shapely.from_geojson(frame["boundary"].to_numpy(object, na_value=None))
        except (shapely.errors.GEOSException, TypeError) as error:
            raise AirdataError(f"geometry=True needs GeoJSON in the column boundary: {error}") from None
        frame = frame.drop(columns="boundary")
    elif "boundary" not in names and names.count("latitude") == names.count("longitude") == 1:
        try:
            positions = frame[["longitude", "latitude"]].astype("float64")
        except (ValueError, TypeError) as error:
            raise AirdataError(f"geometry=True needs numbers in the columns latitude and longitude: {error}") from None
        shapes = shapely.points(positions.to_numpy())
        shapes[positions.isna().any(axis="columns").to_numpy()] = None
    else:
        raise AirdataError(
            "geometry=True needs one column named boundary, or one each named latitude and longitude. "
            "In a query, join a table that has them, such as dim_neighbourhood, dim_listing or dim_location."
        )
    return gpd.GeoDataFrame(frame, geometry=shapes, crs=_LONGITUDE_AND_LATITUDE)
