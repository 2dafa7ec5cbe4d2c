"""The database roles that the AWS stack and the compose file make for airdata."""

import os
import runpy
import subprocess
from unittest.mock import patch

import dagster as dg
import pytest
import yaml

from airdata_platform.errors import AirdataError
from airdata_platform.warehouse.base import QueryError
from airdata_platform_tests.airbnb.files import listing, snapshot
from airdata_platform_tests.driver import ROOT
from airdata_platform_tests.warehouses import servers, widgets
from airdata_platform_tests.warehouses.conftest import PREFIX
from airdata_platform_tests.warehouses.targets import Target

ECS, CELERY = ROOT / "deploy" / "ecs", ROOT / "deploy" / "celery"
PASSWORDS = {"airdata": "the administrator's", "airdata_loader": servers.PASSWORD}


class Stack:
    """Its databases and its one home. Roles belong to a whole server, so it has a server of its own."""

    def __init__(self, server, folder):
        self.server, self.folder = server, folder
        storage = yaml.safe_load((ECS / "dagster.yaml").read_text())["storage"]
        del storage["postgres"]["postgres_db"]["params"]  # The server on loopback has no TLS.
        (folder / "dagster.yaml").write_text(yaml.safe_dump({"storage": storage, "telemetry": {"enabled": False}}))

    def task(self, user):
        environment = {
            "AIRDATA_SCHEMA_PREFIX": PREFIX,
            "AIRDATA_WAREHOUSE": f"postgresql://{user}@127.0.0.1:{self.server.port}/airdata",
            "AIRDATA_WAREHOUSE_PASSWORD": PASSWORDS[user],
            "AIRDATA_READER_ROLE": "analyst",
            "AIRDATA_DAGSTER_HOME": str(self.folder),
            "DAGSTER_PG_HOST": "127.0.0.1",
            "DAGSTER_PG_PORT": str(self.server.port),
            "DAGSTER_PG_DB": "airdata",
            "DAGSTER_PG_USER": user,
            "DAGSTER_PG_PASSWORD": PASSWORDS[user],
        }
        return Target(self.folder / "home", "postgres", None, environment)

    def set_up(self, warehouse="aurora", **more):
        administrator = self.task("airdata")
        environment = {
            "AIRDATA_HOME": str(administrator.path),
            "AIRDATA_SCHEMA_PREFIX": PREFIX,
            "WAREHOUSE": warehouse,
            "ADMIN_AURORA": administrator.environment["AIRDATA_WAREHOUSE"],
            "ADMIN_AURORA_PASSWORD": PASSWORDS["airdata"],
            "LOADER_PASSWORD": PASSWORDS["airdata_loader"],
        }
        with patch.dict(os.environ, environment | more):
            runpy.run_path(str(ECS / "set_up_loader.py"), run_name="__main__")

    def record_a_run(self, user):
        """Write to each of Dagster's three stores. Returns the number of runs that it then has."""
        with (
            patch.dict(os.environ, self.task(user).environment),
            dg.DagsterInstance.from_config(str(self.folder)) as instance,
        ):
            instance.report_engine_event("Made up.", instance.add_run(dg.DagsterRun("job")))
            instance.schedule_storage.purge_ticks("origin", "selector", 0.0)
            return instance.get_runs_count()


@pytest.fixture
def stack(tmp_path):
    """As on Aurora, the administrator is no superuser."""
    with servers.postgres() as server:
        server.admin("create role airdata login createrole createdb password %s", [PASSWORDS["airdata"]])
        server.admin("create database airdata owner airdata")
        yield Stack(server, tmp_path)


def assert_refused(task, *statements):
    for statement in statements:
        with pytest.raises(QueryError, match=r"permission denied|must be (owner|superuser)|must have"):
            task.sql(statement)


def test_on_a_new_stack_the_role_loads_keeps_dagsters_records_and_can_do_no_more(stack):
    stack.task("airdata").sql("create table public.salaries as select 1 as n")
    stack.set_up()
    stack.set_up()
    loader = stack.task("airdata_loader")
    assert not widgets.load(loader, "one", widgets.ids(1))
    assert widgets.held(loader) == widgets.held(stack.task("airdata")) == [1]
    assert stack.record_a_run("airdata_loader") == 1
    assert_refused(
        loader,
        "create role other",
        "create database other",
        "set role airdata",
        "alter role airdata password 'other'",
        "select * from public.salaries",
        "drop table public.salaries",
        "select * from pg_authid",
    )


def test_an_older_stack_hands_over_airdatas_and_dagsters_tables_and_no_others(stack, tmp_path):
    administrator, loader = stack.task("airdata"), stack.task("airdata_loader")
    assert not widgets.load(administrator, "one", widgets.ids(1))
    stack.record_a_run("airdata")
    administrator.sql("create schema {p}airbnb", "create table {p}ops.salaries as select 1 as n")
    with administrator.home.warehouse.session() as session:
        session.claim([f"{PREFIX}airbnb.dim_host"], ())
    administrator.sql("create table {p}airbnb.dim_host__dbt_tmp (left_by_a_killed_build bigint)")

    stack.set_up()
    assert stack.record_a_run("airdata_loader") == 2
    assert not widgets.load(loader, "one", widgets.ids(2))
    loader("load", "airbnb", "boston", "--from", snapshot(tmp_path / "2024-06-22", listings=[listing(7)]))
    assert administrator.rows("select listing_id from dim_listing") == [(7,)]
    assert loader.sql("select has_schema_privilege('analyst', '{p}airbnb', 'usage')") == [(True,)]

    loader.sql("insert into {p}landing.airdata_relations values ('{p}ops.salaries')")
    stack.set_up()
    assert_refused(loader, "select * from {p}ops.salaries", "drop table {p}ops.salaries")


def test_with_redshift_as_the_warehouse_the_role_gets_only_dagsters_schema_in_aurora(stack):
    """A second PostgreSQL takes the statements for Redshift, whose administrator is a superuser."""
    with servers.postgres() as redshift:
        redshift.admin("create role airdata login superuser password %s", [PASSWORDS["airdata"]])
        redshift.admin("create database airdata owner airdata")
        redshift.admin(
            f"set role airdata; create schema {PREFIX}landing; "
            f"create table {PREFIX}landing.airdata_relations (relation text)",
            database="airdata",
        )
        url = f"redshift://airdata@127.0.0.1:{redshift.port}/airdata"
        stack.set_up("redshift", ADMIN_REDSHIFT=url, ADMIN_REDSHIFT_PASSWORD=PASSWORDS["airdata"])
        as_loader = f"set role airdata_loader; create schema air; select * from {PREFIX}landing.airdata_relations"
        assert redshift.admin(as_loader, database="airdata") == []
    assert stack.record_a_run("airdata_loader") == 1
    assert_refused(stack.task("airdata_loader"), "create schema air")
    with pytest.raises(SystemExit, match=r"(?s)airdata_loader cannot be set up in .*password authentication failed"):
        stack.set_up(ADMIN_AURORA_PASSWORD="wrong")


def test_the_compose_files_role_loads_keeps_dagsters_records_and_is_no_superuser(tmp_path):
    mounts = yaml.safe_load((CELERY / "compose.yaml").read_text())["services"]["postgres"]["volumes"]
    [script] = [mount.partition(":")[0] for mount in mounts if "/docker-entrypoint-initdb.d/" in mount]
    with servers.postgres() as server:
        # As PostgreSQL's image does.
        server.admin("alter role admin password %s", [PASSWORDS["airdata"]])
        login = ["--host", server.folder, "--port", str(server.port), "--username", "admin", "--dbname", "postgres"]
        psql = [servers.program("psql"), "--no-psqlrc", "--set", "ON_ERROR_STOP=1", *login, "--file", CELERY / script]
        subprocess.run(psql, env=os.environ | {"POSTGRES_PASSWORD": PASSWORDS["airdata"]}, check=True)

        stack = Stack(server, tmp_path)
        container = stack.task("airdata")
        assert not widgets.load(container, "one", widgets.ids(1))
        assert stack.record_a_run("airdata") == 1
        assert_refused(container, "create role other", "create database other", "select * from pg_authid")
        container.environment["AIRDATA_WAREHOUSE"] = f"postgresql://admin@127.0.0.1:{server.port}/airdata"
        with pytest.raises(AirdataError, match="refused the login"):
            container.rows("select 1")
