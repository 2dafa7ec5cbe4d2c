"""Boston's census tracts and Vancouver's local areas, as the cities publish them."""

import shutil
from decimal import Decimal

import geopandas

from airdata_platform_tests.areas.files import check_against_shapely, refusal, stage
from airdata_platform_tests.driver import REAL, needs_real_files

pytestmark = needs_real_files
BOSTON, VANCOUVER = REAL / "areas" / "boston", REAL / "areas" / "vancouver"


def test_bostons_tracts_give_the_known_figures(airdata, tmp_path):
    tracts, snapshot = BOSTON / "Census2020_Tracts.shp", tmp_path / "2024-06-22"
    counts = ("--counts", BOSTON / "tract_census_data.csv", "--counts-id", "Census Tract")
    dwellings = ("--dwellings", "Occupied", "--dwellings", "Vacant")
    airdata("load", "areas", "tracts", "--from", tracts, "--id", "TRACTCE20", *counts, *dwellings)
    shutil.copytree(REAL / "airbnb" / "boston" / snapshot.name, snapshot, ignore=shutil.ignore_patterns("calendar*"))
    airdata("load", "airbnb", "boston", "--from", snapshot)

    assert airdata.rows(
        "select count(*), count(area_id), sum(dwellings), sum(listings), sum(entire_homes), "
        "count(*) - count(entire_homes_per_1000) from area_market"
    ) == [(207, 207, 301_702, 4325, 2950, 16)]
    assert airdata.rows(
        "select area_id, entire_homes, dwellings, entire_homes_per_1000 from area_market order by 4 desc limit 1"
    ) == [("010500", 137, 1940, Decimal("70.6"))]
    assert round(airdata.value("select 1 - sum(listings_low) / sum(listings) from area_market"), 2) == 0.83
    shapes = geopandas.read_file(tracts).set_index("TRACTCE20").geometry.to_crs("EPSG:26986")
    assert check_against_shapely(airdata, shapes) == 4325


def test_vancouvers_areas_load_and_its_census_table_is_explained(airdata):
    boundaries = VANCOUVER / "local-area-boundary.geojson"
    areas = stage(airdata, boundaries, id="mapid", name="name")["areas"]
    assert (len(areas), areas[0]["name"]) == (22, "Arbutus-Ridge")
    census = {"counts": VANCOUVER / "CensusLocalAreaProfiles2016.csv", "dwellings": ["Total dwellings"]}
    assert "has a column for each area" in refusal(airdata, boundaries, id="mapid", name="name", **census)
