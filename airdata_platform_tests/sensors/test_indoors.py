import pytest

from airdata_platform.errors import AirdataError
from airdata_platform_tests.sensors.files import (
    ALBANY,
    DAY,
    by_time,
    file,
    pick,
    plain,
    purpleair,
    wobbling,
    write,
    zipped,
)
from airdata_platform_tests.sensors.loads import Loads

CLUB = {"network": "club", "timezone": "UTC", "hours": "beginning"}


def marks(load):
    return dict(pick(load.rows("sightings"), "own_id", "is_indoor"))


def test_a_daily_file_settles_the_days_of_a_monthly_one_until_it_is_withdrawn(airdata, tmp_path):
    def facts_and_city():
        facts = airdata.rows("select distinct sensor_id, is_indoor from fact_concentration order by 1")
        return facts, airdata.value(f"select pm2_5 from city_daily where local_date = '{DAY}'")

    month = by_time(file(1, wobbling(9, 4)) | file(2, wobbling(14, 8), location=6))
    airdata("load", "sensors", "--from", write(tmp_path / "month", {"2023-06_sds011.zip": zipped({"x.csv": month})}))
    assert facts_and_city() == ([(1, False), (2, False)], 6)
    assert "not known to be indoors or outdoors, and counted as outdoors: 2" in airdata("status").out

    later = file(2, ["1;1"], day="2023-08-01", location=6, suffix="_indoor.csv")
    airdata("load", "sensors", "--from", write(tmp_path / "day", later))
    assert facts_and_city() == ([(1, False), (2, True)], 4)

    airdata("withdraw", "sensors", "2023-08-01")
    assert facts_and_city() == ([(1, False), (2, False)], 6)


def test_purpleairs_list_marks_a_sensor_until_a_later_list_says_otherwise(tmp_path):
    load, files = Loads(tmp_path), {f"{sensor}.csv": purpleair([(0, 8, 8)], sensor) for sensor in (1, 2, 3)}
    rows = f"1,Porch,0,{ALBANY}\n2,Kitchen,1,{ALBANY}\n3,Shed,,{ALBANY}\n"
    listed = {"sensors.csv": f"sensor_index,name,location_type,latitude,longitude\n{rows}".encode()}
    assert "indoors, and count in no daily figure: 2." in load(files | listed, network="purpleair")
    load({"later.csv": purpleair([(60, 8, 8)], 2)}, network="purpleair")
    assert marks(load) == {"1": False, "2": True, "3": None}
    assert sorted(pick(load.rows("concentration"), "is_indoor"), key=str) == [False, None, True, True]

    own = write(tmp_path / "own", {"own.csv": b"ID;Indoor\r\n2;No\r\n3;TRUE\r\n"}) / "own.csv"
    load(files | listed, network="purpleair", stations=str(own))
    assert marks(load) == {"1": False, "2": False, "3": True}
    assert set(pick(load.rows("locations"), "city")) == {"Albany"}


def test_a_files_own_column_or_else_a_name_marks_a_sensor(tmp_path):
    def named(own_id, name, kind=""):
        return plain([5], "Location ID,Location Name,Location Type,time,pm25", lead=f"{own_id},{name},{kind},")

    load, download = Loads(tmp_path), "Den (inside) (42.65 -73.77) Primary Real Time 06_01_2023 06_02_2023"
    files = {
        "a.csv": named("a", "Office", "Indoor"),
        "b.csv": named("b", "Indoor Pool", "Outdoor"),
        "c.csv": named("c", "Library_indoor"),
        "d.csv": named("d", "Inside Passage", "urban"),
        "indoor-and-outdoor.csv": named("e", "School"),
        f"{download}.csv": plain([5]),
    }
    load(files, at=ALBANY, **CLUB)
    assert marks(load) == {"a": True, "b": False, "c": True, "d": None, "e": None, download: True}


def test_a_list_with_other_codes_marks_nothing_and_one_with_an_unknown_word_is_refused(tmp_path):
    load, files = Loads(tmp_path), {"a.csv": plain([5]), "b.csv": plain([6])}
    load(files | {"list.csv": f"id,lat,lon,location_type\na,{ALBANY},1\nb,{ALBANY},3\n".encode()}, **CLUB)
    assert marks(load) == {"a": None, "b": None}
    with pytest.raises(AirdataError, match="has 'mostly' under indoor"):
        load(files | {"list.csv": b"id,indoor\na,mostly\n"}, **CLUB)
