"""Keep other people's views and grants when a release replaces the table that they rest on.

PostgreSQL drops both with the table. So the SQL that makes them again is stored in the warehouse before anything
changes, and is run after dbt. It stays stored until it has worked, so a kill in between loses nothing.
"""

from airdata_platform import progress
from airdata_platform.warehouse.base import QueryError
from airdata_platform.warehouse.server import OWNED, ServerSession

_TABLE = "landing.airdata_dependents"

# One row for each foreign view on airdata's relations, and for each relation of airdata's that has grants.
# A view's `depth` is greater than that of everything it reads. A view gets its owner back in the statement that
# creates it, so it never runs with airdata's rights.
_DEPENDENTS = """
with recursive reached (oid, depth) as (
    select to_regclass(relation)::oid, 0 from {owned}
    union
    select rule.ev_class, reached.depth + 1
    from reached
    inner join pg_depend on pg_depend.refobjid = reached.oid and pg_depend.classid = 'pg_rewrite'::regclass
    inner join pg_rewrite as rule on rule.oid = pg_depend.objid and rule.ev_class <> reached.oid
    where reached.depth < 100
),
relations as (
    select
        pg_class.*,
        format('%s.%I', relnamespace::regnamespace, relname) as relation,
        (select min(depth) > 0 from reached where reached.oid = pg_class.oid) as is_foreign,
        (select max(depth) from reached where reached.oid = pg_class.oid) as depth
    from pg_class
    where oid in (select oid from reached) and relpersistence <> 't' and relkind in ('r', 'v', 'm')
),
statements as (
    select
        relations.*,
        case when is_foreign and relkind <> 'r' then format(
            'create %s %s %s as %s %s; alter table %2$s owner to %6$s; %7$s',
            case relkind when 'm' then 'materialized view' else 'view' end,
            relation,
            'with (' || array_to_string(reloptions, ', ') || ')',
            rtrim(pg_get_viewdef(oid), ';'),
            case relkind when 'm' then 'with no data' end,
            relowner::regrole,
            case when relkind = 'm' and relispopulated then 'refresh materialized view ' || relation || '; ' end
        ) end as creation,
        (
            select string_agg(format(
                'grant %s on %s to %s;', privilege_type, relation,
                case grantee when 0 then 'public' else grantee::regrole::text end
            ), ' ')
            from aclexplode(relacl) where grantee <> relowner
        ) as grants
    from relations
)
select relation, oid as old_oid, depth, creation is not null as is_view, concat(creation, grants) as statement
from statements
where creation is not null or grants is not null
"""


def _exists(session: ServerSession, relation: str) -> bool:
    return bool(session.rows("select to_regclass(:name) is not null", {"name": relation})[0][0])


def remember(session: ServerSession) -> None:
    """Store how to make the views and grants that exist now. What an earlier run could not yet restore stays."""
    if not _exists(session, session.name(OWNED)):
        return
    table, dependents = session.prefix + _TABLE, _DEPENDENTS.format(owned=session.name(OWNED))
    with session.transaction():
        session.execute(f"create table if not exists {table} as {dependents} with no data")
        forget_intact(session)
        session.execute(f"insert into {table} {dependents}")


def forget_intact(session: ServerSession) -> None:
    """Forget what needs no restoring, so that a view which its owner drops later does not come back."""
    table = session.prefix + _TABLE
    if _exists(session, table):
        session.execute(
            f"delete from {table} where old_oid in (select oid from pg_class) or is_view and relation in "
            "(select format('%s.%I', relnamespace::regnamespace, relname) from pg_class)"
        )


def restore(session: ServerSession) -> None:
    """Give the grants back, and then make the dropped views again. Names each view that cannot be made."""
    forget_intact(session)
    table = session.prefix + _TABLE
    if not _exists(session, table):
        return
    stored = f"select relation, is_view, statement from {table} order by is_view, depth"
    for relation, is_view, statement in session.rows(stored):
        try:
            with session.transaction():
                session.execute(statement)
                session.execute(f"delete from {table} where relation = :relation", {"relation": relation})
        except QueryError as error:
            if is_view:
                progress.say(
                    f"The view {relation} was dropped with a table whose columns changed, and cannot be made again: "
                    f"{error}. Its SQL is in {table}. Create it yourself, or delete that row."
                )
