"""How the user's models appear in Dagster."""

from collections.abc import Mapping
from typing import Any

import dagster as dg

from airdata_platform.defs.dbt_translator import Translator
from airdata_platform.defs.keys import landed_key
from airdata_platform.pipeline.dbt.project import MINE
from airdata_platform.sources import registry
from airdata_platform.tables.ledger import ACCOUNTS


class UserTranslator(Translator):
    def get_asset_key(self, dbt_resource_props: Mapping[str, Any]) -> dg.AssetKey:
        if dbt_resource_props["package_name"] == MINE and dbt_resource_props["resource_type"] != "source":
            return dg.AssetKey([MINE, dbt_resource_props["alias"]])
        return super().get_asset_key(dbt_resource_props)

    def get_asset_spec(self, manifest: Mapping[str, Any], unique_id: str, project: Any) -> dg.AssetSpec:
        """A model that reads an `ops` table depends on each source's rows of it, which are assets of their own."""
        spec = super().get_asset_spec(manifest, unique_id, project)
        accounts = {dg.AssetKey([table.schema, table.name]): table for table in ACCOUNTS}
        parents = [manifest["nodes"].get(parent) for parent in manifest["parent_map"].get(unique_id, ())]
        tables = [accounts[key] for node in parents if node and (key := self.get_asset_key(node)) in accounts]
        deps = [
            dg.AssetDep(
                landed_key(source, table),
                partition_mapping=dg.SpecificPartitionsPartitionMapping([]) if source.partitioning else None,
            )
            for table in tables
            for source in registry.every()
        ]
        return spec.merge_attributes(deps=deps)
