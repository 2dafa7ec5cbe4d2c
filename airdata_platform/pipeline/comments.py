"""Keep each table's and column's description in the warehouse, as its comment.

dbt's `persist_docs` would look up and describe every model again on every build, and knows nothing of `ops`.
"""

from collections.abc import Iterable

from airdata_platform.pipeline.dbt.graph import Model
from airdata_platform.tables.ledger import ACCOUNTS, PARTITIONS
from airdata_platform.warehouse.base import Comments, Session


def _descriptions(session: Session, models: Iterable[Model]) -> dict[str, Comments]:
    # Each comment takes time, and the models in `landing` are only steps on the way.
    described = [model for model in models if not model.relation.startswith(f"{session.prefix}{PARTITIONS.schema}.")]
    descriptions = {model.relation: Comments(model.description, dict(model.columns)) for model in described}
    for table in ACCOUNTS:
        columns = {column.name: column.description for column in table.stored}
        descriptions[session.name(table)] = Comments(table.description, columns)
    return descriptions


def write_comments(session: Session, models: Iterable[Model]) -> None:
    """Set the comments that are missing or have changed, on these models and on the `ops` tables."""
    existing = session.comments()
    changes = {}
    for relation, wanted in _descriptions(session, models).items():
        if relation not in existing:
            continue
        present = existing[relation]
        table = wanted.table.strip()
        by_lower_name = {name.lower(): text.strip() for name, text in wanted.columns.items()}
        columns = {
            name: text
            for name, comment in present.columns.items()
            if (text := by_lower_name.get(name.lower())) and text != comment
        }
        change = Comments("" if table == present.table else table, columns)
        if change.table or change.columns:
            changes[relation] = change
    if changes:
        session.set_comments(changes)
