"""Boundary files as cities publish them, and as they get damaged."""

import sqlite3
import zipfile
from contextlib import closing

import geopandas
import pyproj
import pytest
import shapely

from airdata_platform_tests.areas.files import STUTTGART, geojson, gis_file, refusal, shapes_by_id, square, stage


def assert_are_the_wards(tables):
    shapes = shapes_by_id(tables)
    assert list(shapes) == ["01", "02"]
    assert shapely.hausdorff_distance(list(shapes.values()), [square(0), square(1)]).max() < 1e-7


def swapped(shape):
    return shapely.transform(shape, lambda points: points[:, ::-1])


@pytest.mark.parametrize("name", ["wards.shp", "wards.gpkg", "wards.geojson"])
@pytest.mark.parametrize("crs", ["EPSG:2249", "EPSG:3857", "EPSG:4269", "EPSG:4326"])
def test_every_format_and_system_gives_the_same_areas(airdata, tmp_path, name, crs):
    folder = gis_file(tmp_path / "plain" / name, crs).parent.rename(tmp_path / "it's! [here]")
    tables = stage(airdata, folder / name, id="WARD")
    assert_are_the_wards(tables)
    assert tables["areas"][0]["square_km"] == pytest.approx(0.915, abs=0.005)
    assert tables["notes"] == ""


def test_a_shapefile_is_found_in_a_folder_and_in_a_macs_zip(airdata, tmp_path):
    folder = gis_file(tmp_path / "files" / "wards.shp").parent
    (folder / "metadata.json").write_text("{}")
    with zipfile.ZipFile(tmp_path / "wards.zip", "w") as archive:
        for part in folder.iterdir():
            archive.write(part, f"Wards 2024/{part.name.upper()}")
            archive.writestr(f"__MACOSX/Wards 2024/._{part.name}", b"\0\5\26\7")
    for origin in (tmp_path / "wards.zip", folder, folder / "wards.dbf"):
        assert_are_the_wards(stage(airdata, origin))


def test_of_a_geopackages_layers_the_one_with_polygons_is_read_or_one_is_asked_for(airdata, tmp_path):
    path = gis_file(tmp_path / "city.gpkg", layer="Wards")
    geopandas.GeoSeries([square().centroid], crs="EPSG:4326").to_file(path, layer="schools")
    with closing(sqlite3.connect(path)) as database:
        database.execute("pragma journal_mode = wal")
    assert_are_the_wards(stage(airdata, path))
    assert list(shapes_by_id(stage(airdata, path, id="fid"))) == ["1", "2"]
    gis_file(path, ids=["a"], layer="districts")
    assert "there are 2 layers. Choose one with --from-layer: Wards, districts." in refusal(airdata, path)
    assert_are_the_wards(stage(airdata, path, from_layer="wards"))


def test_holes_islands_heights_and_numeric_ids_are_kept_right(airdata, tmp_path):
    enclave = square(0).buffer(-0.003)
    outer = shapely.MultiPolygon([square(0) - enclave, square(3)])
    tables = stage(airdata, geojson(tmp_path / "a.json", [shapely.force_3d(outer, 12), enclave], ward=[1.0, 2]))
    shapes = shapes_by_id(tables)
    assert shapes["1"].equals(outer) and shapes["2"].equals(enclave) and not shapes["1"].has_z


def test_without_a_prj_degrees_are_read_and_anything_else_needs_its_system(airdata, tmp_path):
    path = gis_file(tmp_path / "wards.shp")
    path.with_suffix(".prj").unlink()
    assert "wards.shp has no .prj file" in refusal(airdata, path)
    assert "do not fit its coordinate system" in refusal(airdata, path, crs="EPSG:4326")
    assert "(feet) is not one that airdata knows" in refusal(airdata, path, crs="feet")
    assert_are_the_wards(stage(airdata, path, crs="epsg:2249"))
    gis_file(path, "EPSG:4326").with_suffix(".prj").unlink()
    tables = stage(airdata, path)
    assert_are_the_wards(tables)
    assert "no .prj file" in tables["notes"]
    assert "do not fit its coordinate system" in refusal(airdata, path, crs="EPSG:2249")


def test_a_datum_that_would_have_to_be_guessed_is_refused(airdata, tmp_path):
    path = gis_file(tmp_path / "wards.shp", "+proj=utm +zone=19 +ellps=bessel")
    assert "hundreds of metres off" in refusal(airdata, path)


@pytest.mark.parametrize("place", [(-71.06, 42.35), (-123.1, 49.25), (-0.1, 51.5), (151.2, -33.9)])
def test_swapped_axes_are_repaired_where_only_one_order_is_on_inhabited_land(airdata, tmp_path, place):
    tables = stage(airdata, geojson(tmp_path / "a.geojson", [swapped(square(at=place))], ward=["01"]))
    assert shapes_by_id(tables)["01"].equals(square(at=place))
    assert "axes were swapped" in tables["notes"]


def test_axes_that_make_sense_either_way_are_swapped_only_on_request(airdata, tmp_path):
    right = square(at=STUTTGART)
    path = geojson(tmp_path / "a.geojson", [swapped(right)], ward=["01"])
    assert shapes_by_id(stage(airdata, path))["01"].equals(swapped(right))
    assert shapes_by_id(stage(airdata, path, swap_axes=True))["01"].equals(right)


def test_an_invalid_polygon_is_repaired_and_a_feature_without_one_is_accounted_for(airdata, tmp_path):
    twice_over = shapely.MultiPolygon([square(0), square(0.5)])
    path = geojson(tmp_path / "a.geojson", [twice_over, None, square(3)], ward=["01", "02", None])
    tables = stage(airdata, path)
    assert shapes_by_id(tables)["01"].equals(square(0) | square(0.5))
    assert tables["notes"] == (
        "repaired boundaries that cross themselves: 01; left out: feature 2 has no polygon (02), feature 3 has no id"
    )
    assert [(row["rows_read"], row["rows_kept"], row["rows_rejected"]) for row in tables["loads"]] == [(3, 1, 2)]


@pytest.mark.parametrize(("second", "share"), [(square(0.5), "50%"), (square(0), "100%"), (square(0.2, 0.5), "100%")])
def test_overlapping_areas_are_refused_by_name(airdata, tmp_path, second, share):
    message = refusal(airdata, geojson(tmp_path / "a.geojson", [square(0), second]))
    assert f"a.geojson: areas overlap, so a listing could be in two: 01 and 02 ({share} of the smaller)" in message


def test_a_sliver_of_overlap_is_only_noted(airdata, tmp_path):
    assert "01 and 02" in stage(airdata, geojson(tmp_path / "a.geojson", [square(0), square(0.992)]))["notes"]


def test_a_repeated_id_is_dropped_if_it_is_a_copy_and_merged_only_on_request(airdata, tmp_path):
    path = geojson(tmp_path / "a.geojson", [square(0), square(0), square(1)], ward=["01", "01", "02"])
    assert_are_the_wards(stage(airdata, path))
    for homes, total in (([100, 30], 130), ([100, 100], 100)):
        geojson(path, ward=["01", "01"], homes=homes)
        assert "different features have the same ward: 01" in refusal(airdata, path)
        tables = stage(airdata, path, merge=True, dwellings=["homes"])
        assert shapes_by_id(tables)["01"].equals(square(0) | square(1))
        assert tables["areas"][0]["dwellings"] == total


def test_a_copy_of_a_shape_with_another_count_is_refused(airdata, tmp_path):
    path = geojson(tmp_path / "a.geojson", [square(0), square(0)], ward=["01", "01"], homes=[100, 120])
    assert "different features have the same ward: 01" in refusal(airdata, path, dwellings=["homes"])


def test_other_files_get_a_message_with_their_name(airdata, tmp_path):
    path = geojson(tmp_path / "a.geojson")
    assert "has no column 'code'. Name one of its own with --id: ward." in refusal(airdata, path, id="code")
    for content, cause in [
        (path.read_bytes()[:-9], "is not valid GeoJSON"),
        (b'{"type": "Topology"}', "is JSON, but not GeoJSON"),
        (b"", "no GeoJSON, shapefile or GeoPackage"),
        (b"<html>", "no GeoJSON, shapefile or GeoPackage"),
        (b"PK\3\4 cut", "cut short or damaged"),
        (gis_file(tmp_path / "b.gpkg").read_bytes()[:9000], "cut short or damaged"),
        (geojson(path, [square().centroid, square().boundary]).read_bytes(), "has no polygons"),
        (geojson(path).read_bytes().replace(b"42.35", b"NaN"), ""),
        (geojson(path).read_bytes().replace(b"42.35", b"9" * 400), "is not valid GeoJSON"),
    ]:
        path.write_bytes(content)
        message = refusal(airdata, path)
        assert message.startswith("a.geojson") and cause in message


@pytest.mark.parametrize("suffix", [".shp", ".shx", ".dbf", ".prj"])
def test_a_shapefile_with_a_part_cut_short_is_refused(airdata, tmp_path, suffix):
    path = gis_file(tmp_path / "wards.shp")
    part = path.with_suffix(suffix)
    part.write_bytes(part.read_bytes()[: -90 if suffix in (".dbf", ".prj") else -8])
    assert "wards.shp" in refusal(airdata, path)


def test_no_pointer_to_another_file_or_address_is_followed(airdata, tmp_path, server):
    target = geojson(tmp_path / "target.geojson")
    vrt = (
        f'<OGRVRTDataSource><OGRVRTLayer name="target"><SrcDataSource>{target}</SrcDataSource></OGRVRTLayer>'
        "</OGRVRTDataSource>"
    )
    for name in ("a.vrt", "a.geojson", "a.gpkg", "a.shp"):
        (tmp_path / name).write_text(vrt)
        assert "no GeoJSON, shapefile or GeoPackage" in refusal(airdata, tmp_path / name)

    for crs in ({"href": f"{server.url}/crs"}, {"name": f"{server.url}/crs"}, {"name": f"+init={target}:1"}):
        path = geojson(tmp_path / "b.geojson", crs={"type": "link", "properties": crs})
        assert "not one that airdata knows" in refusal(airdata, path)
    assert_are_the_wards(stage(airdata, path, crs="EPSG:4326"))

    prj = gis_file(tmp_path / "c.shp").with_suffix(".prj")
    prj.write_text(f'{prj.read_text()[:-1]},EXTENSION["PROJ4","+proj=longlat +nadgrids={server.url}/grid.tif"]]')
    assert "refers to another file" in refusal(airdata, prj)

    with closing(sqlite3.connect(gis_file(tmp_path / "d.gpkg"))) as database:
        database.execute(f"create view more as select ogr_datasource_load_layers('{target}')")
    assert "refers to another file" in refusal(airdata, tmp_path / "d.gpkg")
    assert server.requests == []


def test_proj_downloads_no_grid_even_where_it_is_allowed_to(airdata, tmp_path, monkeypatch):
    """The spy stops the load before PROJ could ask for anything."""
    path, allowed = gis_file(tmp_path / "wards.shp"), []

    def spy(*_, **__):
        allowed.append(pyproj.network.is_network_enabled())
        raise pyproj.exceptions.ProjError("stopped")

    monkeypatch.setattr(pyproj.Transformer, "from_crs", spy)
    pyproj.network.set_network_enabled(True)
    try:
        refusal(airdata, path)
        assert (allowed, pyproj.network.is_network_enabled()) == ([False], True)
    finally:
        pyproj.network.set_network_enabled(False)
