"""A home with models and assets of its user's."""

import sys
import textwrap
from contextlib import contextmanager

from airdata_platform.defs.graph import definitions
from airdata_platform.defs.instance import open_instance
from airdata_platform.defs.mine.definitions import with_user_definitions
from airdata_platform_tests.airbnb.files import listing, snapshot
from airdata_platform_tests.defs.deployment import Deployment

MODELS = {
    "hosts/Host-Sizes.sql": "\ufeffselect host_id, count(*) as listings from {{ ref('dim_listing') }} group by 1",
    "total.sql": "{{ config(materialized='view') }} select sum(listings) as listings from {{ ref('Host-Sizes') }}",
    "seen.sql": """
        {{ config(materialized='incremental', unique_key='listing_id') }}
        select distinct listing_id from {{ ref('fact_listing_snapshot') }}
    """,
    "air_days.sql": "select count(*) as days from {{ ref('city_daily') }}",
    ".ipynb_checkpoints/total.sql": "not SQL {{",
    "schema.yml": """
        models:
          - name: Host-Sizes
            description: A host's listings.
            columns:
              - name: host_id
                data_tests: [{unique: {name: one_row_a_host}}]
    """,
}

ASSETS = """
    import dagster as dg
    import pandas as pd
    from airdata_platform.defs.partitions import partitions_of

    @dg.asset(
        partitions_def=partitions_of("airbnb"),
        ins={"listings": dg.AssetIn(["airbnb", "fact_listing_snapshot"])},
    )
    def dearer(listings: pd.DataFrame) -> pd.DataFrame:
        listings["New Price"] = listings["price"] * 1.2
        return listings.set_index("listing_id")[["snapshot_date", "New Price"]]

    @dg.asset(partitions_def=partitions_of("airbnb"))
    def counted(dearer: pd.DataFrame) -> pd.DataFrame:
        return pd.DataFrame({"n": [len(dearer)]})
"""


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(textwrap.dedent(text))


def load(folder, day, *ids):
    rows = [listing(id, host_id=id % 2, price="$100.00") for id in ids]
    return "load", "airbnb", "boston", "--from", snapshot(folder / day, listings=rows)


@contextmanager
def with_assets(airdata, code=ASSETS):
    """The definitions as the UI has them."""
    write(airdata.path, {"own_assets.py": code, "airdata.toml": 'definitions = "own_assets"'})
    path = list(sys.path)
    try:
        with open_instance(airdata.home) as instance:
            deployed = Deployment(airdata, instance)
            deployed.defs = with_user_definitions(airdata.home, definitions(airdata.home))
            yield deployed
    finally:
        sys.path[:] = path
        sys.modules.pop("own_assets", None)
