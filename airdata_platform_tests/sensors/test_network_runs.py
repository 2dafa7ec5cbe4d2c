"""Other networks' sensors in whole runs: the inbox, the launchpad, the models, credits and withdrawal."""

import json

import pytest

from airdata_platform_tests.defs.deployment import deployment
from airdata_platform_tests.driver import REAL, needs_real_files
from airdata_platform_tests.sensors.files import ALBANY, DAY, file, pick, plain, wobbling, write
from airdata_platform_tests.sensors.loads import Loads

CITY_DAYS = "select city, local_date::varchar, pm2_5 from city_daily where pm2_5 is not null order by 1, 2"


def exported_rights(airdata, folder, city):
    airdata("export", "--out", folder, "--city", city)
    resources = json.loads((folder / "datapackage.json").read_text())["resources"]
    [hours] = [resource for resource in resources if "fact_concentration" in resource["name"]]
    return hours["sources"][0]["title"], "licenses" in hours


@pytest.mark.operations
def test_a_sensor_joins_the_archives_with_its_own_credit_and_leaves_no_trace_when_withdrawn(
    airdata, tmp_path, monkeypatch
):
    monkeypatch.setenv("AIRDATA_INBOX_SETTLE_SECONDS", "0")
    airdata.home.create()
    inbox = write(airdata.path / "inbox" / "sensors", file(1, wobbling(9, 4)))
    stamps = b"".join(b"2023-07-01T%02d:00:00-04:00,%d\n" % (hour, 5 + hour % 2) for hour in range(24))
    files = {"roof.csv": b"hour beginning,pm25\n" + stamps, "stations.csv": f"id,lat,lon\nroof,{ALBANY}\n".encode()}
    write(inbox / "networks" / "club", files)
    with deployment(airdata) as deployed:
        assert deployed.run_inbox("sensors").success
        assert airdata.rows(CITY_DAYS) == [("Aberdeen", DAY, 4), ("Albany", "2023-07-01", 5.5)]
        assert not deployed.tick("sensors_inbox").run_requests

        # The launchpad asks for a day, which such a load then leaves alone.
        shed = write(tmp_path / "shed", {"shed.csv": plain([7, 8] * 12, start="2023-08-01 04:00")})
        options = {"path": str(shed), "network": "club", "at": ALBANY, "timezone": "UTC", "hours": "beginning"}
        config = {"ops": {"sensors_raw": {"config": options | {"credit": "The Air Club, CC0"}}}}
        assert deployed.run("sensors", "2023-08-01", config).success
        assert deployed.states("air/fact_concentration", DAY, "2023-08-01") == ["MATERIALIZED", None]
    assert airdata.rows(CITY_DAYS)[-1] == ("Albany", "2023-08-01", 7.5)
    assert pick(airdata.ask("location-hours", location="Shed"), "pm2_5") == [7, 8] * 12

    status = airdata("status").out
    assert f"compared with the archive: 1 day: {DAY}" in status and "club: 2 sensors, 2023-07-01 to" in status
    [cited] = json.loads(airdata("cite", "--format", "json").out)["sources"]
    assert cited["title"] == "club, Sensor.Community" and "The Air Club, CC0." in cited["credit"]
    credit, is_licensed = exported_rights(airdata, tmp_path / "albany", "Albany")
    assert "Air Club" in credit and "Sensor.Community" not in credit and not is_licensed
    credit, is_licensed = exported_rights(airdata, tmp_path / "aberdeen", "Aberdeen")
    assert "club" not in credit.lower() and "Sensor.Community" in credit and is_licensed

    marked = write(tmp_path / "marked", {"roof.csv": files["roof.csv"], "list.csv": b"id,indoor\nroof,yes\n"})
    airdata("load", "sensors", "--from", marked, "--network", "club")
    assert airdata.rows(CITY_DAYS) == [("Aberdeen", DAY, 4), ("Albany", "2023-08-01", 7.5)]

    airdata("withdraw", "sensors", "club", "shed")
    assert airdata.rows(CITY_DAYS) == [("Aberdeen", DAY, 4)]
    built = airdata.tables()
    airdata("rebuild")
    assert airdata.tables() == built


@needs_real_files
def test_real_purpleairs_give_the_smoke_beside_albanys_listings(airdata, tmp_path):
    folder = REAL / "networks" / "purpleair"
    ids = sorted(path.name.removeprefix("sensor-") for path in folder.iterdir())
    rows = "".join(f"{own_id},{42.65 + number * 0.003},-73.77\n" for number, own_id in enumerate(ids))
    (tmp_path / "stations.csv").write_text(f"id,lat,lon\n{rows}")
    airdata("load", "sensors", "--from", folder, "--network", "purpleair", "--stations", tmp_path / "stations.csv")
    days = "location_daily join dim_sensor on location_key = last_location_key where local_date = '2023-06-07'"
    smoke = dict(airdata.rows(f"select name, round(pm2_5, 1) from {days}"))
    assert smoke["87173"] == 98.2 and len(smoke) == 8 and all(98 <= mean < 114.5 for mean in smoke.values())
    assert "Sensor.Community" not in airdata("cite").out + airdata("status").out

    airdata("load", "airbnb", "albany", "--from", REAL / "airbnb" / "albany")
    assert airdata.value("select count(pm2_5) from listing_air") > airdata.value("select count(*) from dim_listing") / 2


@needs_real_files
def test_real_files_of_rivm_epa_and_openaq(tmp_path):
    load, folder = Loads(tmp_path), REAL / "networks"
    load.path(folder / "rivm" / "Voorbeeld_sensoren.csv.gz", network="rivm", timezone="UTC+1", hours="ending")
    load.path(folder / "openaq" / "sensors", network="openaq")
    for name in ("RT01", "RT02"):
        load.path(folder / "epa" / f"toco_toucan_{name}_raw.csv.gz", network="toucan", name=name, at="35.8894,-78.8747")
    sensors = {row["name"]: row for row in load.rows("sightings")}
    assert pick(sensors.values(), "network").count("rivm") == 139
    hours = load.rows("concentration")

    def complete_hours(name):
        own = (row for row in hours if row["sensor_id"] == sensors[name]["sensor_id"] and row["is_complete"])
        values = pick(own, "pm2_5")
        return len(values), round(sum(values) / len(values), 2)

    assert complete_hours("HLL_hl_device_001") == (326, 6.23)
    assert complete_hours("AQ-Toronto-Annex") == (774, 3.04)
    assert complete_hours("NASA GSFC Rutgers Calib. N20") == (285, 6.07)
    # EPA counts an hour with 45 readings.
    assert (complete_hours("RT01"), complete_hours("RT02")) == ((713, 4.7), (715, 4.67))
