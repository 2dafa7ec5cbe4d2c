"""Whether the snapshots that await a build can have moved a point into another neighbourhood."""

from airdata_platform.sources.airbnb.names import SOURCE_NAME
from airdata_platform.sources.airbnb.tables import NEIGHBOURHOODS
from airdata_platform.tables.ledger import CHANGES
from airdata_platform.warehouse.base import Session


def has_new_boundaries(session: Session) -> bool:
    """False if those snapshots replaced no rows, and each boundary in them is its neighbourhood's newest built one."""
    sql = f"""
        with changed as (
            select partition_id, has_replaced_rows from {session.name(CHANGES)} where source = :source
        ),
        arrived as (
            select city, neighbourhood, boundary from {session.name(NEIGHBOURHOODS)}
            where has_boundary and partition_id in (select partition_id from changed)
        ),
        built as (
            select
                city, neighbourhood, boundary,
                row_number() over (partition by city, neighbourhood order by snapshot_date desc) as age
            from {session.name(NEIGHBOURHOODS)}
            where
                has_boundary
                and city in (select city from arrived)
                and partition_id not in (select partition_id from changed)
        ),
        redrawn as (
            select arrived.city from arrived
            left join (select * from built where age = 1) as newest
                on arrived.city = newest.city
                and arrived.neighbourhood = newest.neighbourhood
                and arrived.boundary = newest.boundary
            where newest.city is null
        )
        select (select count(*) from changed where has_replaced_rows) + (select count(*) from redrawn)
    """
    return session.rows(sql, {"source": SOURCE_NAME})[0][0] > 0
