"""Every command, query, script and setting in the manual, run against generated files and loopback sources."""

import os
import re
import shlex
import subprocess
import sys

import dagster as dg
import pytest
import yaml
from platformdirs import user_cache_path

from airdata_platform import sdk
from airdata_platform.defs.graph import definitions
from airdata_platform.sources import registry
from airdata_platform.sources.airbnb.settings import airbnb_settings
from airdata_platform.sources.bookings.settings import booking_settings
from airdata_platform.sources.sensors.settings import sensor_settings
from airdata_platform_tests.airbnb.files import listing, night, serve_site, snapshot
from airdata_platform_tests.bookings import files as operator
from airdata_platform_tests.driver import ROOT, Airdata
from airdata_platform_tests.monitors import networks
from airdata_platform_tests.sensors.files import STUTTGART, file, purpleair, serve_day, wobbling, write

# With these first, later loads of the same files find nothing new, and the rebuild is small.
FIRST = ("airbnb", "python", "operating", "sensors", "monitors", "bookings")
# These need servers, and have their own suite.
NOT_RUN = ("cloud", "deploy", "tested")
PAGES = [
    *(ROOT / "docs" / f"{name}.md" for name in FIRST),
    *sorted(page for page in (ROOT / "docs").glob("*.md") if page.stem not in FIRST + NOT_RUN),
    ROOT / "README.md",
]


def blocks_of(page, language):
    return re.findall(rf"```{language}\n(.*?)```", page.read_text(), re.DOTALL)


def blocks(language):
    found = [block for page in PAGES for block in blocks_of(page, language)]
    assert found, f"The manual has no {language} block."
    return found


def commands_of(text):
    """The words after `airdata`. `ui` runs until it is stopped, so the operations suite starts it."""
    lines = [shlex.split(line, comments=True) for line in text.splitlines()]
    return [words[1:] for words in lines if words[0] == "airdata" and words[1] != "ui"]


def test_commands_queries_and_scripts_run(server, tmp_path, monkeypatch):
    tables = {"listings": [listing(1, neighbourhood_cleansed="East Boston")], "calendar": [night(1, "2024-06-22")]}
    roots = ("united-states/ma/boston", "united-states/wa/seattle")
    serve_site(server, {(root, "2024-06-22"): tables for root in roots})
    server.missing = 404  # It is OpenAQ's archive too, whose 403 would be a refusal.
    for day in ("2015-10-01", "2023-06-01", "2023-06-02"):
        serve_day(server, file(1, wobbling(9, 5), day=day) | file(2, ["2;1"], day=day, at=STUTTGART), day)
    snapshot(tmp_path / "downloads" / "boston" / "2021-07-12", **tables)
    write(tmp_path / "downloads" / "archive", file(3, ["2;1"]))
    write(tmp_path / "downloads" / "purpleair", {"a.csv": purpleair([(0, 5, 6), (10, 7, 8)], 87173)})
    (tmp_path / "downloads" / "positions.csv").write_text("id,lat,lon\n87173,42.73,-73.69\n")
    operator.delivery(tmp_path / "exports", bookings=[operator.booking("a")])
    (tmp_path / "downloads" / "register.csv").write_text("operator_registration_number\nSTR-101\n")
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("AIRDATA_BOOKINGS_AMOUNT_IS")
    airdata = Airdata(tmp_path / "airdata", AIRDATA_AIRBNB_SITE=server.url, AIRDATA_SENSORS_ARCHIVE=server.url)
    (tmp_path / "wellington-road.csv").write_text("DateTime,NO2,PM2.5\n2023-06-01 01:00,30,5\n")
    networks.serve_eea(server)
    networks.serve_uk_air(server)
    networks.serve_openaq(server)
    airdata.environment |= networks.addresses(server)

    # Scripts find the home as `~/airdata`. dbt's project need not be parsed again for that.
    of_scripts = os.environ | {"HOME": str(tmp_path), "XDG_CACHE_HOME": str(user_cache_path())}

    assert len(commands_of("".join(blocks("sh")))) > 20 and blocks("sql") and blocks("python")
    for page in PAGES:
        for words in commands_of("".join(blocks_of(page, "sh"))):
            airdata(*words)
        for sql in blocks_of(page, "sql"):
            assert len(airdata("query", sql).out.splitlines()) > 2
        for script in blocks_of(page, "python"):
            subprocess.run([sys.executable, "-c", script], env=of_scripts, check=True)


@pytest.mark.parametrize("text", blocks("toml"))
def test_settings_are_accepted(airdata, text):
    airdata.path.mkdir()
    (airdata.path / "airdata.toml").write_text(text)
    home = airdata.home
    given = airbnb_settings(home).model_fields_set | sensor_settings(home).model_fields_set
    given |= booking_settings(home).model_fields_set
    assert given - {"site", "archive", "amount_is"}


def test_run_configs_are_accepted(airdata):
    defs = definitions(airdata.home)
    configs = [config for config in map(yaml.safe_load, blocks("yaml")) if "ops" in config]
    assert len(configs) > 1
    for config in configs:
        [(step, given)] = config["ops"].items()
        source = registry.get(step.removesuffix("_raw"))
        dg.validate_run_config(defs.resolve_job_def(f"load_{source.name}"), config)
        assert source.options_type.read(given["config"]).given().keys() == given["config"].keys()


def test_the_sdks_page_has_every_name_and_the_example_imports_no_other():
    page = (ROOT / "docs" / "sdk.md").read_text()
    assert [name for name in sdk.__all__ if not (getattr(sdk, name) and re.search(rf"`{name}\b", page))] == []
    code = "".join(path.read_text() for path in (ROOT / "examples" / "airdata-rents").rglob("*.py"))
    assert set(re.findall(r"airdata_platform[\w.]*", code)) == {"airdata_platform.sdk"}


def anchors(page):
    """What may follow `#` in a link to the page, as GitHub derives it from each heading."""
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


def test_links_lead_somewhere():
    for page in (*ROOT.glob("*.md"), *(ROOT / "docs").glob("*.md")):
        for path, anchor in re.findall(r"\]\((?!https:)([^)#]*)#?([^)]*)", page.read_text()):
            target = page.parent / path if path else page
            assert target.exists(), f"{page.name}: {path}"
            assert not anchor or anchor in anchors(target), f"{page.name}: {path}#{anchor}"


def test_the_readme_lists_every_page():
    readme = (ROOT / "README.md").read_text()
    assert [page.name for page in (ROOT / "docs").glob("*.md") if f"(docs/{page.name})" not in readme] == []
