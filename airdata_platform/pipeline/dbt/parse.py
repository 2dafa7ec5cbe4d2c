"""A program that parses the dbt project into a folder, so that loads import neither dbt nor dagster-dbt for it."""

import json
import pickle
import shutil
import sys
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from dagster_dbt import DagsterDbtTranslator, DagsterDbtTranslatorSettings, dbt_assets
from dbt.cli.main import dbtRunner

from airdata_platform.pipeline.dbt.project import GRAPH, MANIFEST, Graph, Model, Test


def main(folder: Path) -> None:
    with TemporaryDirectory() as target:
        result = dbtRunner().invoke(["parse", "--quiet", "--target-path", target, "--log-path", target])
        if not result.success:
            sys.exit(str(result.exception))
        manifest = json.loads(Path(target, "manifest.json").read_bytes())
        shutil.copyfile(Path(target, MANIFEST), folder / MANIFEST)

    translator = DagsterDbtTranslator(DagsterDbtTranslatorSettings(enable_source_tests_as_checks=True))

    @dbt_assets(manifest=manifest, dagster_dbt_translator=translator)
    def everything() -> Iterator[Any]:
        yield from ()

    models = []
    for spec in everything.specs:
        node = manifest["nodes"][spec.metadata["dagster_dbt/unique_id"]]
        model = Model(
            node=node["unique_id"],
            key=list(spec.key.path),
            deps=[list(dep.asset_key.path) for dep in spec.deps],
            tags=node["tags"],
            relation=f"{node['schema']}.{node['alias']}",
            description=node["description"],
            sql=node["raw_code"],
            columns={name: column["description"] for name, column in node["columns"].items()},
            rows_of=node["config"]["meta"].get("rows_of"),
        )
        models.append(model)
    tests = [
        Test(check.metadata["dagster_dbt/unique_id"], check.name, list(check.asset_key.path))
        for check in everything.check_specs
    ]
    draft = folder / "draft"
    draft.write_bytes(pickle.dumps(Graph(models, tests)))
    draft.replace(folder / GRAPH)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
