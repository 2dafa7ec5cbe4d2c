"""The dbt files that follow from the table declarations. Run as a program, it rewrites them."""

from pathlib import Path

import yaml

from airdata_platform.pipeline.dbt.project import PROJECT
from airdata_platform.sources import registry
from airdata_platform.sources.registry import Source
from airdata_platform.tables.declaration import Table


def _table(source: Source, table: Table) -> dict[str, object]:
    return {
        "name": table.name.removeprefix(f"{source.name}_"),
        "identifier": table.name,
        "description": table.description,
        "config": {"meta": {"dagster": {"asset_key": [table.schema, table.name]}}},
        "columns": [{"name": column.name, "description": column.description} for column in table.stored],
    }


def _doc_blocks() -> str:
    """One block per column name, for the models' YAML. Of two columns with one name, the first declared is used."""
    blocks: dict[str, str] = {}
    for column in (column for source in registry.every() for table in source.tables for column in table.columns):
        blocks.setdefault(column.name, column.description + (f" Unit: {column.unit}." if column.unit else ""))
    lines = (f"{{% docs {name} %}}{text}{{% enddocs %}}\n" for name, text in sorted(blocks.items()))
    return "<!-- Generated from the table declarations by `make generated`. -->\n" + "".join(lines)


def generated_files() -> dict[Path, str]:
    files = {PROJECT / "models" / "columns.md": _doc_blocks()}
    for source in registry.every():
        entry = {
            "name": source.dbt_source,
            "description": source.credit,
            "schema": f"{{{{ env_var('AIRDATA_SCHEMA_PREFIX', '') }}}}{source.tables[0].schema}",
            "tables": [_table(source, table) for table in source.tables],
        }
        notice = f"# Generated from airdata_platform/sources/{source.name}/tables.py by `make generated`.\n"
        text = yaml.safe_dump({"sources": [entry]}, sort_keys=False, width=120, allow_unicode=True)
        files[PROJECT / "models" / source.name / "sources.yml"] = notice + text
    return files


if __name__ == "__main__":
    for path, content in generated_files().items():
        path.write_text(content, "utf-8")
