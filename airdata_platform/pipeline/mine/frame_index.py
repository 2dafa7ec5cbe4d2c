"""Which frames the lake keeps, and their columns. Quick commands read this, so it imports no data library."""

import re
import time
from collections.abc import Mapping

from airdata_platform.lake.base import Lake, read_json, write_json
from airdata_platform.pipeline.dbt.project import MINE
from airdata_platform.tables.declaration import Type
from airdata_platform.tables.ledger import MINE_BUILT
from airdata_platform.warehouse.base import Session

FrameColumns = Mapping[str, Type | None]
"""Each column's type, in order. None is for a column that has had only nulls so far."""
_FOLDER, _COLUMNS = f"{MINE}/frames", "columns.json"
_LAST_STORED = f"{_FOLDER}/last_stored.json"


def can_name_a_table(name: str) -> bool:
    """Whether every warehouse takes this, unquoted, as the name of a model's or a frame's table."""
    return bool(re.fullmatch(r"[a-z_][a-z0-9_]{0,50}", name))


def frame_folder(name: str) -> str:
    return f"{_FOLDER}/{name}"


def stored_frames(lake: Lake) -> list[str]:
    return sorted(key.split("/")[-2] for key in lake.sizes(_FOLDER) if key.endswith(f"/{_COLUMNS}"))


def read_columns(lake: Lake, name: str) -> FrameColumns:
    columns = read_json(lake, f"{frame_folder(name)}/{_COLUMNS}") or {}
    return {column: Type(kind) if kind else None for column, kind in columns.items()}


def write_columns(lake: Lake, name: str, columns: FrameColumns) -> None:
    kinds = {column: kind.value if kind else None for column, kind in columns.items()}
    write_json(lake, f"{frame_folder(name)}/{_COLUMNS}", kinds)
    write_json(lake, _LAST_STORED, time.time())


def last_stored(lake: Lake) -> float | None:
    """When any frame was last stored."""
    stored: float | None = read_json(lake, _LAST_STORED)
    return stored


def unaccounted_tables(lake: Lake, session: Session) -> list[str]:
    """airdata's tables in `mine` that are neither a model's nor a kept frame's, so that nothing can make them again."""
    schema, relations = session.prefix + MINE, session.relations()
    if session.name(MINE_BUILT) not in relations:
        return []
    known = {f"{schema}.{name}" for name in stored_frames(lake)}
    known.update(session.column(f"select relation from {session.name(MINE_BUILT)}"))
    return sorted(name for name in session.owned_relations() - known if name.startswith(f"{schema}."))
