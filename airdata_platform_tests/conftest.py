import json
import os
import shutil

import pytest

from airdata_platform.home import FORMAT
from airdata_platform_tests.driver import Airdata
from airdata_platform_tests.loopback import Server

# Nothing may reach beyond loopback, whatever the developer's own settings are. Port 9 refuses connections.
for name in [name for name in os.environ if name.startswith("AIRDATA_") and not name.startswith("AIRDATA_TEST_")]:
    del os.environ[name]
os.environ |= {
    "AIRDATA_AIRBNB_SITE": "http://127.0.0.1:9",
    "AIRDATA_SENSORS_ARCHIVE": "http://127.0.0.1:9",
    "AIRDATA_MONITORS_EEA_API": "http://127.0.0.1:9",
    "AIRDATA_MONITORS_EEA_STATIONS": "http://127.0.0.1:9",
    "AIRDATA_MONITORS_UK_AIR": "http://127.0.0.1:9",
    "AIRDATA_HTTP_BACKOFF_SECONDS": "0",
    "AIRDATA_BOOKINGS_AMOUNT_IS": "nightly",
    "AWS_EC2_METADATA_DISABLED": "true",
    "SNOWFLAKE_DISABLE_PLATFORM_DETECTION": "true",
    "SF_OCSP_RESPONSE_CACHE_SERVER_ENABLED": "false",
}


@pytest.fixture
def airdata(tmp_path):
    return Airdata(tmp_path / "home")


@pytest.fixture(scope="session")
def demo(tmp_path_factory):
    """For reading. A test that changes it works on a copy."""
    parent = Airdata(tmp_path_factory.mktemp("demo"))
    parent("demo")
    return Airdata(parent.path / "demo")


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
