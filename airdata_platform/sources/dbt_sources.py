"""The dbt files that follow from the table declarations. Run as a program, it rewrites them."""

from collections.abc import Sequence
from pathlib import Path

import yaml

from airdata_platform.pipeline.dbt.project import PROJECT
from airdata_platform.sources import registry
from airdata_platform.tables.declaration import Table
from airdata_platform.tables.ledger import CHANGES, PARTITIONS, SETTINGS
from airdata_platform.warehouse.base import SQL_TYPES


def _table(table: Table, name: str) -> dict[str, object]:
    return {
        "name": name,
        "identifier": table.name,
        "description": table.description,
        "config": {"meta": {"dagster": {"asset_key": [table.schema, table.name]}}},
        "columns": [
            {"name": column.name, "data_type": SQL_TYPES[column.type], "description": column.description}
            for column in table.stored
        ],
    }


def _source_file(name: str, description: str, tables: Sequence[Table], *, module: str, prefix: str = "") -> str:
    """The YAML of one dbt source. `module` declares its tables, and dbt knows them by their names without `prefix`."""
    entry = {
        "name": name,
        "description": description,
        "schema": f"{{{{ env_var('AIRDATA_SCHEMA_PREFIX', '') }}}}{tables[0].schema}",
        "tables": [_table(table, table.name.removeprefix(prefix)) for table in tables],
    }
    notice = f"# Generated from airdata_platform/{module} by `make generated`.\n"
    return notice + yaml.safe_dump({"sources": [entry]}, sort_keys=False, width=120, allow_unicode=True)


def _doc_blocks() -> str:
    """One block per column name, for the models' YAML. Of two columns with one name, the first declared is used."""
    blocks: dict[str, str] = {}
    for column in (column for source in registry.every() for table in source.tables for column in table.columns):
        blocks.setdefault(column.name, column.description + (f" Unit: {column.unit}." if column.unit else ""))
    lines = (f"{{% docs {name} %}}{text}{{% enddocs %}}\n" for name, text in sorted(blocks.items()))
    return "<!-- Generated from the table declarations by `make generated`. -->\n" + "".join(lines)


def generated_files() -> dict[Path, str]:
    """The text that each generated file should have, by path."""
    models = PROJECT / "models"
    files = {models / "columns.md": _doc_blocks()}
    files[models / "sources.yml"] = _source_file(
        "bookkeeping",
        "airdata's record of what is loaded, what has changed and how it is set up.",
        (CHANGES, PARTITIONS, SETTINGS),
        module="tables/ledger.py",
    )
    for source in registry.every():
        files[models / source.name / "sources.yml"] = _source_file(
            source.dbt_source,
            source.credit,
            source.tables,
            module=f"sources/{source.name}/tables.py",
            prefix=f"{source.name}_",
        )
    return files


if __name__ == "__main__":
    for path, content in generated_files().items():
        path.write_text(content, "utf-8")
