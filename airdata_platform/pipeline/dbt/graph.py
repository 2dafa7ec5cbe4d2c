"""The models and tests in dbt's manifest, and the sources that each needs."""

import json
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from graphlib import TopologicalSorter
from typing import Any

from airdata_platform.pipeline.dbt.manifest import MANIFEST, parsed_project
from airdata_platform.pipeline.dbt.project import MINE, SHARED
from airdata_platform.warehouse.base import Warehouse


@dataclass(frozen=True, eq=False)
class Model:
    """A model or a snapshot that is stored as a table or a view."""

    node: str
    """dbt's unique id."""
    selector: str
    relation: str
    """`schema.name` in the warehouse, with the prefix."""
    materialized: str
    description: str
    columns: Mapping[str, str]
    """The description of each column that its YAML lists."""
    owner: str
    needs: frozenset[str]
    """The sources that must be loaded before it is built: those in its tags, and in the tags of the models it reads."""
    any_source: tuple[str, ...]
    """Sources of which one must be loaded too. It is made from those that are."""
    upstream: frozenset[str]
    """Every node that it reads, directly or through others."""
    partition_columns: Mapping[str, str]
    """By dimension of its source's partitions, the column that says which partition a row belongs to."""
    is_counted: bool = True
    """Whether a build counts its rows. Counting some views would work out all that is stored, at every load."""
    reads_only: str | None = None
    """The one part of another source's data that it depends on, such as `boundaries`."""

    def lacks(self, loaded: Collection[str]) -> set[str]:
        """The sources that must still be loaded for it. Where any of several would do, that is the first."""
        has_one = self.needs.union(loaded).intersection(self.any_source)
        return set(self.needs.union(() if has_one else self.any_source[:1])).difference(loaded)


@dataclass(frozen=True, eq=False)
class DataTest:
    node: str
    selector: str
    description: str
    reads: frozenset[str]


class Graph:
    def __init__(self, manifest: Mapping[str, Any], source_names: Collection[str]) -> None:
        self.manifest = manifest
        self.models: dict[str, Model] = {}
        """By unique id, each after those that it reads."""
        self.tests: dict[str, DataTest] = {}
        self.upstream: dict[str, frozenset[str]] = {}
        """For each node of any kind, all that it reads, directly or through others."""
        upstream = self.upstream
        read: dict[str, Model] = {}  # With the ephemeral ones, which pass on what they need.
        for unique_id in TopologicalSorter(manifest["parent_map"]).static_order():
            parents = manifest["parent_map"].get(unique_id, ())
            upstream[unique_id] = frozenset(parents).union(*(upstream[parent] for parent in parents))
            node = manifest["nodes"].get(unique_id)
            if node is None:
                continue
            if node["resource_type"] in ("model", "snapshot", "seed"):
                inputs = [read[parent] for parent in parents if parent in read]
                model = read[unique_id] = self._model(node, inputs, source_names)
                if model.materialized != "ephemeral":
                    self.models[unique_id] = model
            elif node["resource_type"] == "test":
                selector = ".".join(node["fqn"])
                self.tests[unique_id] = DataTest(unique_id, selector, node["description"], frozenset(parents))

    def _model(self, node: Mapping[str, Any], inputs: Sequence[Model], source_names: Collection[str]) -> Model:
        meta, tagged = node["config"]["meta"], set(node["tags"]).intersection(source_names)
        # A model reads these sources' models only once they exist, and `ref` has it built after them.
        optional = {*meta.get("optional_sources", ()), *meta.get("any_source", ())}
        needs = tagged | {source for model in inputs for source in model.needs}.difference(optional)
        any_source = meta.get("any_source") or next((model.any_source for model in inputs if model.any_source), ())
        owner = min(needs) if tagged and len(needs) == 1 and not any_source else SHARED
        return Model(
            node=node["unique_id"],
            selector=".".join(node["fqn"]),
            relation=f"{node['schema']}.{node['alias']}",
            materialized=node["config"]["materialized"],
            description=node["description"],
            columns={name: column["description"] for name, column in node["columns"].items()},
            owner=MINE if node["package_name"] == MINE else owner,
            needs=frozenset(needs),
            any_source=tuple(any_source),
            upstream=self.upstream[node["unique_id"]],
            partition_columns=meta.get("partition_expr", {}),
            is_counted=meta.get("is_counted", not (any_source and node["config"]["materialized"] == "view")),
            reads_only=meta.get("reads_only"),
        )

    def owned_by(self, owner: str) -> list[Model]:
        return [model for model in self.models.values() if model.owner == owner]

    def fed_by(self, nodes: Collection[str], *, not_through: Collection[str] = ()) -> list[Model]:
        """The models among these nodes, and those that read one, by a path that avoids the nodes `not_through`."""
        reached = set(nodes)
        # Each node comes after those that it reads.
        for node in self.upstream:
            if node not in not_through and reached.intersection(self.manifest["parent_map"].get(node, ())):
                reached.add(node)
        return [model for model in self.models.values() if model.node in reached]

    def source_nodes(self, table_names: Collection[str]) -> set[str]:
        """The unique ids under which dbt knows these landing tables."""
        return {node for node, source in self.manifest["sources"].items() if source["identifier"] in table_names}

    def tests_of(self, nodes: Iterable[str]) -> list[DataTest]:
        """The tests that read any of these nodes."""
        wanted = set(nodes)
        return [test for test in self.tests.values() if test.reads & wanted]


def read_graph(warehouse: Warehouse, source_names: Collection[str]) -> Graph:
    manifest = json.loads((parsed_project(warehouse) / MANIFEST).read_bytes())
    return Graph(manifest, source_names)
