import ipaddress
import json
import os
import shutil
from pathlib import Path
from unittest.mock import patch
from urllib.parse import urlsplit

import pytest
from alembic.script import ScriptDirectory
from filelock import FileLock
from requests.adapters import HTTPAdapter

from airdata_platform.garbage import collect_seldom
from airdata_platform.home import FORMAT, Home
from airdata_platform.settings import Section
from airdata_platform.sources import packages, registry
from airdata_platform_tests.driver import REAL, Airdata
from airdata_platform_tests.loopback import Server
from airdata_platform_tests.warm.programs import servers, warm_dbt

# Nothing may reach beyond loopback, whatever the developer's own settings are. Port 9 refuses connections.
for name in [name for name in os.environ if name.startswith("AIRDATA_") and not name.startswith("AIRDATA_TEST_")]:
    del os.environ[name]
os.environ |= {
    "AIRDATA_AIRBNB_SITE": "http://127.0.0.1:9",
    "AIRDATA_SENSORS_ARCHIVE": "http://127.0.0.1:9",
    "AIRDATA_SENSORS_OPENAQ": "http://127.0.0.1:9",
    "AIRDATA_MONITORS_EEA_API": "http://127.0.0.1:9",
    "AIRDATA_MONITORS_EEA_STATIONS": "http://127.0.0.1:9",
    "AIRDATA_MONITORS_UK_AIR": "http://127.0.0.1:9",
    "AIRDATA_MONITORS_OPENAQ": "http://127.0.0.1:9",
    "AIRDATA_HTTP_BACKOFF_SECONDS": "0",
    "AIRDATA_BOOKINGS_AMOUNT_IS": "nightly",
    "AWS_EC2_METADATA_DISABLED": "true",
    "SNOWFLAKE_DISABLE_PLATFORM_DETECTION": "true",
    "SF_OCSP_RESPONSE_CACHE_SERVER_ENABLED": "false",
}
# Containers often set it. Each process would then compile airdata again, and a newly installed one all its libraries.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
collect_seldom()

# These start first, so that no core is left to finish one alone. In `make test`, the second is busy while the first
# makes the demo.
LONG_FILES = (
    "test_docs.py",
    "defs/test_unattended.py",
    "airbnb/test_real_files.py",
    "test_promises.py",
    "mine/test_models_and_assets.py",
    "bookings/test_history.py",
    "models/test_scopes.py",
    "models/test_project.py",
    "warehouses/test_same_tables.py",
    "operations/test_colours.py",
    "operations/test_all_or_nothing.py",
    "warehouses/test_workers.py",
    "operations/test_any_sequence.py",
    "operations/test_backfill.py",
    "operations/test_upgrade.py",
    "warehouses/test_shared_server.py",
    "operations/test_next_release.py",
    "operations/test_installed.py",
    "operations/test_installed_source.py",
    "warehouses/test_releases.py",
    "warehouses/test_real_boston.py",
)


def pytest_itemcollected(item):
    """A file's tests share their fixtures, so they run on one worker, unless they name another group."""
    if not item.get_closest_marker("xdist_group"):
        item.add_marker(pytest.mark.xdist_group(item.nodeid.partition("::")[0]))
    if item.get_closest_marker("real_files") and not REAL.is_dir():
        item.add_marker(pytest.mark.skip("the publishers' files may not be redistributed: set AIRDATA_TEST_DATA"))


@pytest.hookimpl(trylast=True)
def pytest_collection_modifyitems(items):
    places = {Path(__file__).parent / name: place for place, name in enumerate(LONG_FILES)}
    items.sort(key=lambda item: places.get(item.path, len(places)))


def _is_section(kind):
    return isinstance(kind, type) and issubclass(kind, Section)


def _is_loopback(address):
    host = urlsplit(address).hostname
    try:
        return host == "localhost" or ipaddress.ip_address(host).is_loopback
    except ValueError:
        return False


@pytest.fixture(scope="session", autouse=True)
def _only_loopback(tmp_path_factory):
    """Run no test while a source's site is a real one, since `airdata doctor` asks them all, in any process.

    In this process, a test that names another host for a source also fails before the request is sent.
    """
    home = Home(tmp_path_factory.mktemp("empty"))
    for source in registry.BUILT_IN:
        if (packages.folder(source) / "settings.py").exists():
            sections = [kind for kind in vars(packages.module(source, "settings")).values() if _is_section(kind)]
            for name, value in (setting for kind in sections for setting in home.section(source, kind)):
                assert "://" not in str(value) or _is_loopback(value), f"Point {source}.{name} at loopback, above."

    def send(adapter, request, *arguments, _send=HTTPAdapter.send, **options):
        if request.headers.get("User-Agent", "").startswith("airdata/") and not _is_loopback(request.url):
            pytest.fail(f"{request.url} is not on loopback.")
        return _send(adapter, request, *arguments, **options)

    with patch.object(HTTPAdapter, "send", send):
        yield


@pytest.fixture(scope="session", autouse=True)
def _warm_programs():
    with servers(), warm_dbt():
        yield


@pytest.fixture(scope="session", autouse=True)
def _migrations_read_once():
    """Dagster would read all its migration scripts again for each database that it opens, four times a load."""
    read, known = ScriptDirectory.from_config, {}

    def read_once(config):
        place = config.get_main_option("script_location")
        if place not in known:
            known[place] = read(config)
        return known[place]

    with patch.object(ScriptDirectory, "from_config", read_once):
        yield


@pytest.fixture(scope="session")
def made_once(tmp_path_factory):
    """Call it with a name and a function that fills a folder. Returns this worker's own copy of that folder.

    The function runs only in the first of pytest's workers that asks for the name.
    """
    own = tmp_path_factory.getbasetemp()
    shared = own.parent if "PYTEST_XDIST_WORKER" in os.environ else own

    def copy_of(name, fill):
        original = shared / f"{name}-original"
        with FileLock(shared / f"{name}.lock"):
            if not original.exists():
                draft = tmp_path_factory.mktemp(f"{name}-draft")
                fill(draft)
                draft.rename(original)
        return shutil.copytree(original, tmp_path_factory.mktemp(name), dirs_exist_ok=True)

    return copy_of


@pytest.fixture
def airdata(tmp_path):
    return Airdata(tmp_path / "home")


@pytest.fixture(scope="session")
def demo(made_once):
    """For reading. A test that changes it works on a copy."""
    parent = made_once("demo", lambda folder: Airdata(folder)("demo"))
    return Airdata(parent / "demo")


@pytest.fixture
def server():
    with Server() as running:
        yield running


@pytest.fixture
def copy(demo, tmp_path):
    """The demo's data in a user's home, at a path with characters that mean something to SQL and to patterns."""
    path = shutil.copytree(demo.path, tmp_path / "it's a [home] *")
    (path / "format.json").write_text(json.dumps({"format": FORMAT}))
    return Airdata(path)
