"""The record of sources, inputs and rules."""

import hashlib
import json
import shutil
import tomllib

import pytest

from airdata_platform.answers.citation import is_generated, read_citation
from airdata_platform.answers.citation_text import as_text
from airdata_platform.sources import registry
from airdata_platform_tests.airbnb.files import listing, snapshot
from airdata_platform_tests.answers.conftest import files_of
from airdata_platform_tests.answers.report_page import contents
from airdata_platform_tests.driver import Airdata

SETTINGS = """
[airbnb.rules.Boston]
stay_nights = 4.5
requires_license = true
looks_partial = {2023-06-20 = true}
"""


def cite(home):
    with home.warehouse.reader() as session:
        return read_citation(home, session)


def record(airdata):
    return json.loads(airdata("cite", "--format", "json").out)


def test_a_colleague_gets_the_same_tables_from_raw_and_the_record(airdata, tmp_path):
    airdata.path.mkdir()
    (airdata.path / "airdata.toml").write_text(SETTINGS)
    folder = snapshot(tmp_path / "2023-06-20", listings=[listing(1, number_of_reviews_ltm=10), listing(2)])
    airdata("load", "airbnb", "boston", "--from", folder)
    (airdata.path / "airdata.toml").write_text(SETTINGS.replace("4.5", "9"))

    [source] = record(airdata)["sources"]
    rules = {"stay_nights": 4.5, "requires_license": True, "looks_partial": {"2023-06-20": True}}
    assert source["settings"] == {"rules": {"boston": rules}}
    [file] = folder.iterdir()
    line = f"{hashlib.sha256(file.read_bytes()).hexdigest()}\n"
    assert source["inputs"] == [
        {"city": "boston", "subjects": ["2023-06-20"], "files": 1, "sha256": hashlib.sha256(line.encode()).hexdigest()}
    ]
    assert "Inside Airbnb (insideairbnb.com), CC BY 4.0" in airdata("cite").out

    colleague = Airdata(tmp_path / "colleague")
    shutil.copytree(airdata.path / "lake" / "raw", colleague.path / "lake" / "raw")
    (colleague.path / "airdata.toml").write_text(airdata("cite", "--format", "toml").out)
    colleague("rebuild")
    assert colleague.tables() == airdata.tables()
    assert record(colleague) == record(airdata)


def test_every_source_is_cited_and_generated_data_gets_no_real_credit(demo, airdata):
    cited = record(demo)
    assert [source["name"] for source in cited["sources"]] == sorted(registry.NAMES)
    assert len(cited["files"]) == demo.value("select count(*) from ops.loads")
    for form in ("text", "bibtex", "json"):
        text = demo("cite", "--format", form).out
        assert "Generated" in text and "CC BY" not in text and "CC-BY" not in text and str(demo.path) not in text
    shutil.copytree(demo.path / "lake" / "raw", airdata.path / "lake" / "raw")
    assert is_generated(airdata.home)


def test_choices_made_at_a_load_are_on_record(demo):
    kept = {source.name: " ".join(source.kept_in_raw) for source in cite(demo.home).sources}
    assert "sample-monitor was loaded at" in kept["monitors"] and "is the column" in kept["register"]
    assert "dwellings = ['occupied', 'vacant']" in kept["areas"]


def test_the_demos_rules_are_settings_that_are_accepted(demo, airdata):
    airdata.path.mkdir()
    (airdata.path / "airdata.toml").write_text(demo("cite", "--format", "toml", "--with-private").out)
    for source in registry.every():
        assert set(source.model_settings(airdata.home)) >= set(source.model_settings(demo.home))


def test_only_a_publishers_file_names_are_shown(altered):
    airdata = altered("update ops.loads set file = 'Secret ' || file where file <> 'listings.csv.gz'")
    assert {file["file"] for file in record(airdata)["files"]} == {None, "listings.csv.gz"}
    assert "Secret" not in airdata("cite", "--format", "json").out


def test_the_operators_words_stay_private_unless_asked_for_and_then_stay_text(altered):
    airdata = altered(r"""insert into landing.settings values ('bookings', '50% "paid"} a.b', 'status_kind', 'stay')""")
    for form in ("text", "bibtex", "json", "toml"):
        shared = airdata("cite", "--format", form).out
        assert "paid" not in shared and "amount" not in shared and "--with-private adds" in shared
    settings = tomllib.loads(airdata("cite", "--format", "toml", "--with-private").out)
    assert settings["bookings"]["statuses"] == {'50% "paid"} a.b': "stay"}
    bibtex = airdata("cite", "--format", "bibtex", "--with-private").out
    assert r"50\%" in bibtex and bibtex.count("{") == bibtex.count("}")


def test_another_order_of_corrections_changes_the_fingerprint(demo, altered):
    airdata = altered("update landing.partitions set load_hash = load_hash - 1 where source = 'sensors'")
    before, after = ({source.name: source for source in cite(home.home).sources} for home in (demo, airdata))
    assert [name for name in before if before[name].deliveries_sha256 != after[name].deliveries_sha256] == ["sensors"]


def test_years_of_many_cities_fit_a_screen_and_one_city_can_be_cited_alone(altered):
    home = altered(files_of(cities=40, snapshots=79)).home
    text = as_text(cite(home))
    assert len(text.splitlines()) <= 40 and "79 dates from 2019-01-15 to 2025-06-12; 3,160 files" in text
    with home.warehouse.reader() as session:
        [source] = read_citation(home, session, sources=[registry.get("airbnb")], cities=["City 7"]).sources
    assert [inputs.city for inputs in source.inputs] == list(source.settings["rules"]) == ["city-7"]


def test_a_login_that_cannot_read_the_bookkeeping_is_told_what_is_missing(altered):
    citation = cite(altered("drop table landing.settings; drop table landing.partitions").home)
    assert citation.sources[0].settings["rules"]["sample-city"]["stay_nights"] == 3
    assert "some hashes and rules are missing" in as_text(citation)


def test_the_export_and_the_report_carry_the_record(town, tmp_path):
    town("export", "--out", tmp_path / "tables")
    cited = record(town)
    del cited["files"]
    assert json.loads((tmp_path / "tables" / "datapackage.json").read_text())["citation"] == cited
    town("report", "--out", tmp_path / "report.html")
    report = (tmp_path / "report.html").read_text()
    assert cited["fingerprint"] in report and "In Town, a stay is taken to last 3 nights" in report


@pytest.mark.parametrize(
    ("change", "is_credited"),
    [("city = city", False), ("geocoded_by = 'nominatim'", True), ("geocoded_by = 'boundary', zipcode = 'AB11'", True)],
)
def test_openstreetmap_is_credited_wherever_nominatim_was_used(altered, tmp_path, change, is_credited):
    airdata = altered(f"update air.dim_location set {change}")
    airdata("export", "--out", tmp_path / "out", "--table", "city_daily")
    [resource] = json.loads((tmp_path / "out" / "datapackage.json").read_text())["resources"]
    credits = [str(resource["sources"]), airdata("cite").out.replace("\n  ", " ")]
    if "nominatim" in change:
        airdata("report", "--out", tmp_path / "report.html")
        credits.append(contents(tmp_path / "report.html")["credits"]["sensors"])
    assert {"© OpenStreetMap contributors" in credit for credit in credits} == {is_credited}
