"""Keep other people's views and grants when a release replaces the table that they rest on.

PostgreSQL and Redshift drop both with the table. So the SQL that makes them again is stored in the warehouse before
anything changes, and is run after dbt. It stays stored until it has worked, so a kill in between loses nothing.
Where it is known beforehand that a view could not be made again, its table is not replaced.
"""

from abc import ABC, abstractmethod
from collections.abc import Collection, Mapping
from typing import NamedTuple

from airdata_platform import progress
from airdata_platform.errors import AirdataError
from airdata_platform.tables.declaration import Column, Table, Type
from airdata_platform.warehouse.base import QueryError
from airdata_platform.warehouse.server import OWNED, ServerSession
from airdata_platform.warehouse.view_graph import Relation, ViewGraph, read_relations

_REMEMBERED = Table(
    "landing",
    "airdata_dependents",
    "How to make others' views, and the grants on airdata's tables, again.",
    (
        Column("relation", Type.TEXT, "schema.name"),
        Column("old_oid", Type.ID, "The relation's id when this was stored. It has been dropped if that is gone."),
        Column("depth", Type.INTEGER, "Greater than that of everything it reads."),
        Column("is_view", Type.BOOLEAN, "False for the grants on one of airdata's own."),
        Column("statement", Type.TEXT, "The SQL."),
    ),
    partitioned=False,
)
_IRREPLACEABLE = Table(
    "landing",
    "airdata_irreplaceable",
    "The relations that dbt must not drop. The macro `keep_others_views` reads it.",
    (Column("relation", Type.TEXT, "schema.name"), Column("message", Type.TEXT, "Why not.")),
    partitioned=False,
)
_VIEWS_NAMED = 50


class Recipe(NamedTuple):
    statement: str
    """Creates a view and gives it to its owner, so that it never runs with airdata's rights. It may be empty."""
    obstacle: str | None
    """Why airdata could not run that."""


def _refusal(obstacles: Mapping[Relation, str]) -> str:
    named = sorted(f"{view} ({obstacle})" for view, obstacle in obstacles.items())
    more = f" and {len(named) - _VIEWS_NAMED:,} more" if len(named) > _VIEWS_NAMED else ""
    return (
        "airdata must replace a table, and has stopped before dropping it, because it could not put these views "
        f"back: {', '.join(named[:_VIEWS_NAMED])}{more}. Save their SQL and drop them, run the same command again, "
        "and then create them anew."
    )


class Dependents(ABC):
    """All of its methods need the warehouse's lock."""

    def __init__(self, session: ServerSession) -> None:
        self.session = session

    @abstractmethod
    def recipes(self, views: Collection[Relation]) -> dict[Relation, Recipe]: ...

    @abstractmethod
    def grants(self, relations: Collection[Relation]) -> dict[Relation, str]:
        """The GRANT statements of those that have any."""

    def graph(self) -> ViewGraph:
        return ViewGraph(self.session)

    def sql_name(self, relation: Relation) -> str:
        return f"{self.session.quoted(relation.schema)}.{self.session.quoted(relation.name)}"

    def _owned(self, graph: ViewGraph) -> set[str]:
        return self.session.owned_relations() if self.session.name(OWNED) in graph.relations else set()

    def _others_recipes(self, relations: Collection[Relation], owned: Collection[str]) -> dict[Relation, Recipe]:
        views = [relation for relation in relations if str(relation) not in owned]
        return self.recipes(views) if views else {}

    def require_replaceable(self, new_columns: Mapping[str, Collection[str] | None]) -> None:
        """Raise if replacing these relations would lose a view. Each has the columns that it will have, if known."""
        if not new_columns:
            return
        graph = self.graph()
        recipes = self._others_recipes(graph.dropped_with(new_columns), {*self._owned(graph), *new_columns})
        obstacles = {view: recipe.obstacle for view, recipe in recipes.items() if recipe.obstacle}
        for name, columns in new_columns.items():
            if columns is None or name not in graph.relations:
                continue
            for view, used in graph.readers[graph.relations[name]].items():
                if view in recipes and (lost := used.difference(columns)):
                    obstacles[view] = f"it uses {' and '.join(sorted(lost))}, which {name} will no longer have"
        if obstacles:
            raise AirdataError(_refusal(obstacles))

    def remember(self) -> bool:
        """Store how to make the views and grants that exist now, and say whether there are any.

        What an earlier run could not yet restore stays.
        """
        session, graph = self.session, self.graph()
        if not (owned := self._owned(graph)):
            return False
        depths = graph.dropped_with(owned)
        recipes, grants = self._others_recipes(depths, owned), self.grants(depths)
        rows = []
        for relation, depth in depths.items():
            recipe = recipes.get(relation)
            if recipe and recipe.statement:
                rows.append((str(relation), relation.oid, depth, True, recipe.statement + grants.get(relation, "")))
            elif not recipe and relation in grants:
                rows.append((str(relation), relation.oid, depth, False, grants[relation]))
        with session.transaction():
            self.forget_intact()
            if rows and session.name(_REMEMBERED) not in graph.relations:
                session.create(_REMEMBERED)
            session.insert(_REMEMBERED, rows)
            self._list_irreplaceable(graph, owned, recipes)
        return bool(rows)

    def _list_irreplaceable(self, graph: ViewGraph, owned: Collection[str], recipes: Mapping[Relation, Recipe]) -> None:
        """Store which relations dbt must not drop. Only dbt can tell that a column's type has changed."""
        session, rows = self.session, []
        obstacles = {view: recipe.obstacle for view, recipe in recipes.items() if recipe.obstacle}
        for name in sorted(owned):
            if above := {view: obstacles[view] for view in graph.dropped_with([name]) if view in obstacles}:
                rows.append((name, _refusal(above)))
        if session.name(_IRREPLACEABLE) in graph.relations:
            session.execute(f"delete from {session.name(_IRREPLACEABLE)}")
        elif rows:
            session.create(_IRREPLACEABLE)
        session.insert(_IRREPLACEABLE, rows)

    def forget_intact(self) -> list[tuple[str, int, bool, str]]:
        """Forget what needs no restoring, so that a view which its owner drops later does not come back.

        Returns the rest, in the order in which it can be restored.
        """
        table, relations = self.session.name(_REMEMBERED), read_relations(self.session)
        if table not in relations:
            return []
        oids = {relation.oid for relation in relations.values()}
        rows = self.session.rows(f"select relation, old_oid, is_view, statement from {table} order by is_view, depth")
        intact = {oid for name, oid, is_view, _ in rows if oid in oids or (is_view and name in relations)}
        self._forget(intact)
        return [(name, oid, is_view, statement) for name, oid, is_view, statement in rows if oid not in intact]

    def _forget(self, oids: Collection[int]) -> None:
        if oids:
            listed = ", ".join(map(str, sorted(oids)))
            self.session.execute(f"delete from {self.session.name(_REMEMBERED)} where old_oid in ({listed})")

    def restore(self) -> None:
        """Give the grants back, and then make the dropped views again. Names each view that cannot be made."""
        session = self.session
        for name, oid, is_view, statement in self.forget_intact():
            try:
                with session.transaction():
                    session.execute(statement)
                    self._forget([oid])
            except QueryError as error:
                if is_view:
                    progress.say(
                        f"The view {name} was dropped with a table that was replaced, and cannot be made again yet: "
                        f"{error}. Its SQL is in {session.name(_REMEMBERED)}, and each build tries it. "
                        "To stop that, create the view yourself or delete that row."
                    )
