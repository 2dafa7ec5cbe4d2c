"""The dbt files that follow from the table declarations. Run as a program, it rewrites them."""

from pathlib import Path

from airdata_platform.pipeline.dbt.project import PROJECT
from airdata_platform.pipeline.dbt.source_file import source_file
from airdata_platform.sources import registry
from airdata_platform.sources.interface import Source
from airdata_platform.tables.ledger import CHANGES, PARTITIONS, SETTINGS


def _built_in() -> list[Source]:
    return [registry.get(name) for name in registry.BUILT_IN]


def _notice(module: str) -> str:
    return f"# Generated from airdata_platform/{module} by `make generated`.\n"


def _doc_blocks() -> str:
    """One block per column name, for the models' YAML. Of two columns with one name, the first declared is used."""
    blocks: dict[str, str] = {}
    for column in (column for source in _built_in() for table in source.tables for column in table.columns):
        blocks.setdefault(column.name, column.description + (f" Unit: {column.unit}." if column.unit else ""))
    lines = (f"{{% docs {name} %}}{text}{{% enddocs %}}\n" for name, text in sorted(blocks.items()))
    return "<!-- Generated from the table declarations by `make generated`. -->\n" + "".join(lines)


def generated_files() -> dict[Path, str]:
    """The text that each generated file should have, by path."""
    models = PROJECT / "models"
    files = {models / "columns.md": _doc_blocks()}
    files[models / "sources.yml"] = _notice("tables/ledger.py") + source_file(
        "bookkeeping",
        "airdata's record of what is loaded, what has changed and how it is set up.",
        (CHANGES, PARTITIONS, SETTINGS),
    )
    for source in _built_in():
        files[models / source.name / "sources.yml"] = _notice(f"sources/{source.name}/tables.py") + source_file(
            source.dbt_source,
            source.credit,
            source.tables,
            prefix=f"{source.name}_",
        )
    return files


if __name__ == "__main__":
    for path, content in generated_files().items():
        path.write_text(content, "utf-8")
