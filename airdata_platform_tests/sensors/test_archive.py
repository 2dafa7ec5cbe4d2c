import json
import time
from concurrent.futures import ThreadPoolExecutor
from datetime import date, timedelta

import pytest

from airdata_platform.errors import AirdataError, PassingFault
from airdata_platform.lake.raw import RawPartition
from airdata_platform.sources.sensors.archive.fetch import ArchiveFetch
from airdata_platform.sources.sensors.archive.site import Archive
from airdata_platform.sources.sensors.completeness import read_comparison
from airdata_platform.sources.sensors.keeping import nominatim
from airdata_platform.sources.sensors.keeping.bundles import Bundler, held_files
from airdata_platform.sources.sensors.selection import Selection
from airdata_platform_tests.intake import deliver
from airdata_platform_tests.sensors.files import ABERDEEN, DAY, STUTTGART, file, serve_day, wobbling, write
from airdata_platform_tests.sensors.loads import in_ui


def fetch(airdata, server, day=DAY, **selection):
    home = airdata.home
    raw = RawPartition(home.lake, "sensors", day)
    deliver(home, "sensors", path=server.url, start=day, **selection)
    return sorted(name.sensor for name in held_files(raw, raw.active()))


def world(day, count=200, in_aberdeen=range(5), suffix=".csv.gz"):
    places = {sensor: ABERDEEN if sensor in in_aberdeen else STUTTGART for sensor in range(count)}
    return {k: v for n, at in places.items() for k, v in file(n, ["2;1"], day=day, at=at, suffix=suffix).items()}


def test_filters_add_up_and_a_rerun_fetches_only_what_is_late(airdata, server):
    serve_day(server, world(DAY, 4, [0]) | file(9, ["15;50"], kind="dht22", at=STUTTGART), closed=True)
    serve_day(server, world("2023-06-03", 1, suffix=".csv"), "2023-06-03", closed=False)
    command = ("load", "sensors", "--from", server.url, "--start", DAY)
    assert "no files for 2023-06-02" in airdata(*command, "--end", "2023-06-03", "--city", "aberdeen").err
    status = airdata("status").out
    assert "filtered (city Aberdeen): 1 day: 2023-06-01" in status and "whole: 1 day: 2023-06-03" in status
    assert "gap in the source: 1 day: 2023-06-02" in status

    airdata(*command, "--type", "DHT22", "--country", "Germany")
    assert airdata.rows(f"select sensor_id from fact_sensor_day where day = '{DAY}' order by 1") == [(0,), (9,)]
    server.requests.clear()
    assert "Nothing new" in airdata(*command, "--city", "Aberdeen").err
    assert [path for path, _ in server.requests] == [f"/2023/{DAY}/"]

    serve_day(server, file(7, ["2;1"]))
    airdata(*command)
    assert len([1 for _, headers in server.requests if "Range" not in headers]) == 2 + 4
    assert "whole: 2 days" in airdata("status").out
    assert "nothing to load" in airdata.fails("load", "sensors", "--from", server.url, "--start", "2023-06-02")


@pytest.mark.parametrize("later", [1, 45])
def test_after_the_first_day_a_city_costs_its_files_a_listing_and_few_probes(airdata, server, later):
    second = str(date.fromisoformat(DAY) + timedelta(later))
    serve_day(server, world(DAY))
    serve_day(server, world(second, 201, [0, 1, 2, 3, 200]), second)
    assert fetch(airdata, server, city="Aberdeen") == [0, 1, 2, 3, 4]
    server.requests.clear()
    assert fetch(airdata, server, second, city="Aberdeen") == [0, 1, 2, 3, 200]
    probes = sum("Range" in headers for _, headers in server.requests)
    assert (1 if later == 1 else 5) <= probes < 0.05 * 196
    assert len(server.asked("/")) == 1 and len(server.requests) - probes - 1 <= 6


def test_a_sensor_that_moves_in_marks_the_days_that_passed_it_over_and_loading_them_again_finds_it(airdata, server):
    days = [str(date.fromisoformat(DAY) + timedelta(later)) for later in (0, 5, 10, 15, 70)]
    for day in days:
        serve_day(server, world(day, 4, [0] if day < days[2] else [0, 1, 2]), day)

    def marked():
        return [day for day in days if read_comparison(airdata.home.lake, day).moved_into]

    assert [fetch(airdata, server, day, city="Aberdeen") for day in days] == [[0], [0], [0], [0], [0, 1, 2]]
    assert marked() == days[1:4]
    fetch(airdata, server, days[1], ids=[0])
    assert marked() == days[1:4]
    server.requests.clear()
    assert [fetch(airdata, server, day, city="Aberdeen") for day in days] == [[0], [0], *[[0, 1, 2]] * 3]
    assert marked() == []
    # Only the two that moved are looked up, and only until the day of their move.
    assert sum("Range" in headers for _, headers in server.requests) == 4


def test_near_and_sensor_filters(airdata, server):
    serve_day(server, world(DAY, 8))
    assert fetch(airdata, server, near="57.2,-2.108,5") == []
    assert fetch(airdata, server, near="57.2,-2.108,6", ids=[1, 7]) == [1]


def test_stalls_redirects_and_drops_are_ridden_out_and_a_failure_is_resumed(airdata, server):
    airdata.environment["AIRDATA_HTTP_TIMEOUT_SECONDS"] = "5"
    folder = serve_day(server, files := world(DAY, 6))
    paths = [folder + name for name in files]
    server.files["/moved"] = server.files[paths[1]]
    faults = (["stall"], [("redirect", "/moved")], ["drop", "cut"], [429], [500] * 5)
    server.faults |= dict(zip(paths, map(list, faults), strict=False)) | {folder: ["cut"]}
    with pytest.raises(PassingFault, match="1 of the files did not arrive"):
        fetch(airdata, server)
    server.requests.clear()
    assert fetch(airdata, server) == list(range(6))
    assert [path for path, _ in server.requests] == [folder, paths[4]]


def test_runs_together_keep_to_eight_requests(airdata, server):
    days = [f"2023-06-0{n}" for n in range(1, 5)]
    for day in days:
        serve_day(server, world(day, 24), day)
    server.delay, server.crowd = 0.1, 2
    home = airdata.home
    with ThreadPoolExecutor(4) as pool:
        listings = list(pool.map(lambda day: Archive(home, server.url).listing(date.fromisoformat(day)), days))
        assert server.busiest == 2
        server.crowd = 3

        def download(day, listing):
            raw = RawPartition(home.lake, "sensors", day)
            with home.scratch() as scratch:
                ArchiveFetch(raw, Archive(home, server.url), listing, Selection()).deliver(Bundler(raw, scratch, "x"))

        list(pool.map(download, days, listings))
    assert 2 < server.busiest <= 8


def test_an_unattended_run_refuses_a_password_before_it_can_reach_raw(airdata, server, monkeypatch):
    serve_day(server, world(DAY, 1))
    monkeypatch.setenv("AIRDATA_SENSORS_ARCHIVE", server.url.replace("://", "://me:9f3a1c@"))
    with pytest.raises(AirdataError, match=r"sensors\.archive.*no password") as caught:
        in_ui(airdata.home, DAY)
    assert "9f3a1c" not in caught.value.in_ui and server.requests == []


def test_a_large_range_says_its_size_before_it_fetches(airdata, server, monkeypatch):
    for day in (DAY, "2023-06-02"):
        serve_day(server, world(day, 6000, suffix=".csv"), day)
    monkeypatch.setattr("airdata_platform.loading.load._load", lambda *_: [])
    said = airdata.run("load", "sensors", "--from", server.url, "--start", DAY, "--end", "2023-06-30").err
    assert "about 12,000 files" in said and not server.asked(".csv")


def test_nominatim_is_paced_asked_once_and_never_fails_a_load(airdata, server, tmp_path):
    folder = write(tmp_path / "in", file(1, wobbling(9, 5, 1)) | file(2, ["1;1"], at=STUTTGART, location=6))
    airdata.environment["AIRDATA_SENSORS_NOMINATIM"] = server.url
    assert "offline names are used" in airdata("load", "sensors", "--from", folder).err
    assert airdata.rows("select distinct geocoded_by from dim_location") == [("offline",)]

    server.files["/reverse"] = json.dumps(
        {"address": {"village": "Torry", "postcode": "AB11", "country_code": "gb"}}
    ).encode()
    server.files["/reverse?format=jsonv2&lat=48.778&lon=9.18&accept-language=en"] = b'{"error": "Unable to geocode"}'
    server.requests.clear()
    home, started = airdata.home, time.monotonic()
    nominatim.deliver_places(
        home, RawPartition(home.lake, "sensors", DAY), server.url, [(48.778, 9.18), (57.15, -2.108)], attended=True
    )
    assert time.monotonic() - started >= 1
    airdata("load", "sensors", "--from", write(folder, file(1, ["1;1"], day="2023-06-02")))
    assert airdata.rows("select city, zipcode, geocoded_by from dim_location order by location_id") == [
        ("Torry", "AB11", "nominatim"),
        ("Stuttgart", None, "offline"),
    ]
    assert len(server.requests) == 2
    assert nominatim.interval("https://nominatim.openstreetmap.org", attended=False) == 15
