"""A release that adds a column and models, as the recipes in the docs say, meets a home that exists."""

import shutil

import pytest

from airdata_platform_tests.airbnb.files import listing, snapshot
from airdata_platform_tests.bookings import files as operator
from airdata_platform_tests.driver import Airdata
from airdata_platform_tests.mine.homes import write
from airdata_platform_tests.releases import Release

pytestmark = pytest.mark.operations
FILES = {
    "models/airbnb/host_names.sql": """
        {{ config(materialized='incremental', unique_key='host_id') }}
        select host_id, listings from {{ ref('dim_host') }}
    """,
    "models/elsewhere/host_count.sql": "select count(*) as hosts from {{ ref('dim_host') }}",
    "models/elsewhere/one.sql": "select 1 as one",
    "tests/no_host_666.sql": "select * from {{ ref('dim_hosts') }} where host_id = 666",
    "models/airbnb/unlucky.sql": """
        select cast(case when listing_id = 13 then 'unlucky' else '1' end as integer) as n
        from {{ ref('fact_listing_snapshot') }}
    """,
}


def load(folder, day, *ids):
    rows = [listing(id, host_id=id, host_location="Here") for id in ids]
    return "load", "airbnb", "boston", "--from", snapshot(folder / day, listings=rows)


@pytest.fixture(scope="module")
def release(tmp_path_factory):
    release = Release.copy_of_this(tmp_path_factory.mktemp("release"))
    for name, sql in FILES.items():
        (release.folder / "dbt_transform" / name).parent.mkdir(exist_ok=True)
        (release.folder / "dbt_transform" / name).write_text(sql)
    declaration = release.folder / "airdata_platform" / "sources" / "airbnb" / "tables.py"
    before, new = '        Column("host_name"', '        Column("host_location", Type.TEXT, "Where the host lives."),\n'
    declaration.write_text(declaration.read_text().replace(before, new + before))
    return release


@pytest.fixture(scope="module")
def upgraded(release, tmp_path_factory):
    folder = tmp_path_factory.mktemp("upgraded")
    airdata = Airdata(folder / "home")
    airdata(*load(folder, "2021-01-10", 1, 2))
    release(airdata, "status")
    release(airdata, *load(folder, "2021-04-10", 2, 3))
    return airdata


def test_a_new_column_is_filled_for_what_was_loaded_before(upgraded):
    assert upgraded.rows("select host_location, count(*) from landing.airbnb_listings group by 1") == [("Here", 4)]


def test_a_users_view_is_made_again_for_the_next_release(release, airdata, tmp_path):
    write(
        airdata.path / "models", {"hosts.sql": "{{ config(materialized='view') }} select * from {{ ref('dim_host') }}"}
    )
    airdata(*load(tmp_path, "2021-01-10", 1, 2))
    assert "Published mine.hosts" in release(airdata, "build").err
    assert airdata.rows("select host_id from mine.hosts order by 1") == [(1,), (2,)]


def test_stock_models_in_any_folder_behave_as_in_any_project(release, upgraded, airdata, tmp_path):
    shutil.copytree(upgraded.path, airdata.path)
    release(airdata, *load(tmp_path, "2021-07-10", 3, 4))
    assert airdata.rows("select host_id, listings from host_names order by 1") == [(1, 0), (2, 0), (3, 1), (4, 1)]
    assert airdata.rows("select hosts, one from landing.host_count, landing.one") == [(4, 1)]


def test_a_dbt_failure_holds_up_no_other_source_or_partition_and_is_never_published(
    release, upgraded, airdata, tmp_path
):
    shutil.copytree(upgraded.path, airdata.path)
    before = airdata.tables(("airbnb",))
    bad = load(tmp_path, "2021-07-10", 3, 13)
    failed = release.run(airdata, *bad)
    assert failed.status == 1 and "dbt failed on boston|2021-07. unlucky: " in failed.err

    exports = operator.delivery(tmp_path / "exports", hosts=[operator.host(77)])
    release(airdata, "load", "bookings", "--from", exports)
    assert airdata.value("select host_id from dim_hosts") == 77
    assert airdata.tables(("airbnb",)) == before
    assert airdata.value("select count(*) from ops.loads where partition_key = 'boston|2021-07'") == 0
    status = release(airdata, "status").out
    assert "unlucky" in status and "not published: boston|2021-07" in status

    assert release.run(airdata, *bad).status == 1
    release(airdata, *load(tmp_path, "2021-10-10", 3))
    assert airdata.value("select count(*) from dim_snapshot") == 3


def test_a_failed_dbt_test_stops_the_publish(release, airdata, tmp_path):
    def hosts(id):
        return "load", "bookings", "--from", operator.delivery(tmp_path / str(id), hosts=[operator.host(id)])

    release(airdata, *hosts(4))
    failed = release.run(airdata, *hosts(666))
    assert failed.status == 1 and "no_host_666: Got 1 result" in failed.err
    assert airdata.value("select max(host_id) from dim_hosts") == 4
    assert "no_host_666" in release(airdata, "status").out
    release(airdata, "withdraw", "bookings", "2")
    release(airdata, *hosts(77))
    assert airdata.value("select max(host_id) from dim_hosts") == 77
