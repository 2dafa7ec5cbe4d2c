"""The back ends under test: servers and stand-ins on loopback, unless AIRDATA_TEST_ variables name real ones."""

import os
import uuid
from pathlib import Path
from urllib.parse import quote

import pytest
from cryptography.hazmat.primitives.serialization import BestAvailableEncryption, Encoding, PrivateFormat

from airdata_platform_tests.warehouses import servers
from airdata_platform_tests.warehouses.servers import PASSWORD
from airdata_platform_tests.warehouses.stand_ins import redshift as redshift_stand_in
from airdata_platform_tests.warehouses.stand_ins.s3 import BUCKET, s3
from airdata_platform_tests.warehouses.stand_ins.wire import proxy
from airdata_platform_tests.warehouses.targets import Target, real

PREFIX = "airdata_test_"


def pytest_collection_modifyitems(items):
    for item in items:
        if Path(__file__).parent in item.path.parents:
            item.add_marker("warehouses")
            item.add_marker(pytest.mark.filterwarnings("ignore:::fakesnow.cursor", "ignore:sqlglotrs is deprecated"))


@pytest.fixture(scope="session")
def postgres():
    with servers.postgres() as server:
        server.admin("create database airdata owner loader")
        yield server


@pytest.fixture(scope="session")
def store():
    if real("LAKE"):
        pytest.skip("needs the S3 stand-in")
    with pytest.MonkeyPatch.context() as patch:
        for name in [name for name in os.environ if name.startswith("AWS_") and name != "AWS_EC2_METADATA_DISABLED"]:
            patch.delenv(name)
        patch.setenv("AWS_ACCESS_KEY_ID", "testing")
        patch.setenv("AWS_SECRET_ACCESS_KEY", "testing-9f3a1c")
        patch.setenv("AWS_CONFIG_FILE", os.devnull)
        with s3() as running:
            yield running


@pytest.fixture(scope="session")
def postgres_line(postgres):
    with proxy(postgres.port) as server:
        yield server


@pytest.fixture(scope="session")
def redshift(postgres, store):
    with redshift_stand_in.redshift(postgres, store) as server:
        yield server


@pytest.fixture(scope="session")
def snowflake():
    # Here, since fakesnow is slow to import and every run of pytest reads this file.
    from airdata_platform_tests.warehouses.stand_ins.snowflake import snowflake

    with snowflake() as account:
        yield account


@pytest.fixture(scope="session")
def snowflake_key(snowflake, tmp_path_factory):
    path, locked = tmp_path_factory.mktemp("key") / "key.p8", BestAvailableEncryption(PASSWORD.encode())
    path.write_bytes(snowflake.key.private_bytes(Encoding.PEM, PrivateFormat.PKCS8, locked))
    return path


@pytest.fixture(scope="session")
def new_target(request, tmp_path_factory):
    """Makes a new home on `lake+warehouse`, with an empty lake and no schemas under its prefix."""
    get = request.getfixturevalue  # A server starts only once a test needs it.
    login = f"loader:{quote(PASSWORD, safe='')}"
    made = []

    def lake():
        if real("LAKE"):
            return {"AIRDATA_LAKE": f"{real('LAKE').rstrip('/')}/{uuid.uuid4().hex}"}
        return {"AIRDATA_LAKE": f"s3://{BUCKET}/{uuid.uuid4().hex}", "AIRDATA_S3_ENDPOINT": get("store").endpoint}

    def warehouse(kind):
        if real(kind):
            return real(kind), None
        if kind == "postgres":
            server = get("postgres_line")
            return f"postgresql://{login}@127.0.0.1:{server.port}/airdata", server.faults
        server = get(kind)
        if kind == "redshift":
            return f"redshift://{login}@127.0.0.1:{server.port}/redshift?sslmode=disable", server.faults
        options = f"host=127.0.0.1&protocol=http&private_key_file={get('snowflake_key')}"
        return f"snowflake://{login}@account:{server.port}/airdata?{options}", server.faults

    def make(pair, prefix=PREFIX, **more):
        lake_kind, kind = pair.split("+")
        environment, faults = {"AIRDATA_SCHEMA_PREFIX": prefix, **(lake() if lake_kind == "s3" else {})}, None
        if kind != "duckdb":
            environment["AIRDATA_WAREHOUSE"], faults = warehouse(kind)
        if kind == "redshift":
            environment["AIRDATA_REDSHIFT_IAM_ROLE"] = real("REDSHIFT_IAM_ROLE") or redshift_stand_in.ROLE
        made.append(Target(tmp_path_factory.mktemp("home"), kind, faults, environment | more))
        made[-1].drop_schemas()
        return made[-1]

    yield make
    for target in made:
        target.leave_nothing_behind()


@pytest.fixture
def target(request, new_target):
    """Parametrise it indirectly, with `lake+warehouse` pairs."""
    return new_target(request.param)
