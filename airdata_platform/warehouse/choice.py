"""Open the warehouse that the settings name. Each back end is imported only when it is chosen."""

from collections.abc import Callable
from pathlib import Path

from airdata_platform.errors import AirdataError
from airdata_platform.extras import require
from airdata_platform.lake.base import Lake
from airdata_platform.settings import Settings
from airdata_platform.warehouse.address import Address
from airdata_platform.warehouse.base import Warehouse


def open_warehouse(settings: Settings, home: Path, lake: Callable[[], Lake]) -> Warehouse:
    """`lake` is called only when it is needed, since a query needs none."""
    if not settings.warehouse:
        from airdata_platform.warehouse.duckdb import DuckDBWarehouse

        return DuckDBWarehouse(settings, home)
    password = settings.warehouse_password.get_secret_value() if settings.warehouse_password else None
    address = Address.parse(settings.warehouse.get_secret_value(), password)
    match address.scheme:
        case "postgresql" | "postgres":
            require("AIRDATA_WAREHOUSE", "postgres", "dbt.adapters.postgres")
            from airdata_platform.warehouse.postgres import PostgresWarehouse

            return PostgresWarehouse(settings, address, lake)
        case "redshift":
            require("AIRDATA_WAREHOUSE", "redshift", "dbt.adapters.redshift", "dagster_aws")
            from airdata_platform.warehouse.redshift import RedshiftWarehouse

            return RedshiftWarehouse(settings, address, lake)
        case "snowflake":
            require("AIRDATA_WAREHOUSE", "snowflake", "dbt.adapters.snowflake")
            from airdata_platform.warehouse.snowflake import SnowflakeWarehouse

            return SnowflakeWarehouse(settings, address, lake)
    raise AirdataError("AIRDATA_WAREHOUSE must start with postgresql://, redshift:// or snowflake://.")
