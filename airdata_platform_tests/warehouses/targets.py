"""A home on a lake and a warehouse."""

import os

import pytest

from airdata_platform_tests.driver import Airdata

SERVERS = ("folder+postgres", "s3+redshift", "s3+snowflake")
EVERY = ("folder+duckdb", "s3+duckdb", *SERVERS)


def real(name):
    return os.environ.get(f"AIRDATA_TEST_{name.upper()}")


def on(*pairs):
    return pytest.mark.parametrize("target", pairs, indirect=True)


class Target(Airdata):
    def __init__(self, path, kind, faults, environment):
        super().__init__(path, **environment)
        self.kind, self._faults, self.prefix = kind, faults, environment["AIRDATA_SCHEMA_PREFIX"]
        self._given = Airdata(path, **environment)
        if faults:
            faults.clear()
            faults.seen.clear()

    @property
    def faults(self):
        return self._faults or pytest.skip("needs a stand-in, which can be made to fail")

    def sql(self, *statements):
        """As someone else who has the same login. `{p}` stands for the prefix."""
        warehouse = self._given.home.warehouse
        with warehouse.writer() if self.kind == "duckdb" else warehouse.session() as session:
            return [session.rows(sql.replace("{p}", self.prefix)) for sql in statements][-1]

    def drop_schemas(self):
        if self.kind != "duckdb":
            assert self.prefix.startswith("airdata_test_")
            with self._given.home.warehouse.session() as session:
                for schema in session.schemas():
                    if schema.startswith(self.prefix):
                        session.execute(f"drop schema {schema} cascade")

    def leave_nothing_behind(self):
        """The stand-ins take their data with them."""
        if real(self.kind):
            self.drop_schemas()
        if real("LAKE") and "AIRDATA_LAKE" in self._given.environment:
            import s3fs

            files = s3fs.S3FileSystem(use_listings_cache=False)
            for path in files.find(self._given.environment["AIRDATA_LAKE"]):
                files.rm_file(path)
