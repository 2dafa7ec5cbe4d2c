"""A home on a lake and a warehouse."""

import os

import pytest
import s3fs

from airdata_platform_tests.driver import Airdata

SERVERS = ("folder+postgres", "s3+redshift", "s3+snowflake")
EVERY = ("folder+duckdb", "s3+duckdb", *SERVERS)


def real(name):
    """The address of a real lake or warehouse to test on, if one is given."""
    return os.environ.get(f"AIRDATA_TEST_{name.upper()}")


def on(*pairs):
    """Run a test with a `target` on each of these `lake+warehouse` pairs."""
    return pytest.mark.parametrize("target", pairs, indirect=True)


class Target(Airdata):
    def __init__(self, path, kind, faults, environment):
        super().__init__(path, **environment)
        self.kind, self._faults, self.prefix = kind, faults, environment["AIRDATA_SCHEMA_PREFIX"]
        self.as_made = Airdata(path, **environment)
        """The same home with the settings that work, whatever a test then does to `environment`."""
        if faults:
            faults.clear()
            faults.seen.clear()

    def skip_if_real(self, reason):
        if not self._faults:
            pytest.skip(reason)

    @property
    def faults(self):
        self.skip_if_real("needs a stand-in, which can be made to fail")
        return self._faults

    def sql(self, *statements):
        """As someone else who has the same login. `{p}` stands for the prefix."""
        warehouse = self.as_made.home.warehouse
        with warehouse.writer() if self.kind == "duckdb" else warehouse.session() as session:
            return [session.rows(sql.replace("{p}", self.prefix)) for sql in statements][-1]

    def drop_schemas(self):
        if self.kind != "duckdb":
            assert self.prefix.startswith("airdata_test_")
            with self.as_made.home.warehouse.session() as session:
                for schema in session.schemas():
                    if schema.startswith(self.prefix):
                        session.execute(f"drop schema {schema} cascade")

    def leave_nothing_behind(self):
        """The stand-ins take their data with them."""
        if real(self.kind):
            self.drop_schemas()
        if real("LAKE") and "AIRDATA_LAKE" in self.as_made.environment:
            files = s3fs.S3FileSystem(use_listings_cache=False)
            for path in files.find(self.as_made.environment["AIRDATA_LAKE"]):
                files.rm_file(path)
