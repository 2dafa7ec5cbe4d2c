"""The report's data on the operator's bookings: by month, host and listing."""

from typing import Any

from airdata_platform.answers.report.packing import Rows, grouped, pack
from airdata_platform.answers.report.reader import Reader

LARGEST_SHOWN = 1000
"""How many hosts, and how many listings, the report holds for each currency."""
_MEASURES = "bookings, cancelled, cancellation_rate, nights, revenue, average_daily_rate"

# Each template is for a `kind`, which is `host` or `listing`.
_LARGEST = """
    with ranked as (
        select
            *,
            coalesce(currency, '') as currency_code,
            row_number() over (
                partition by currency order by coalesce(revenue, 0) desc, coalesce({{ kind }}_id, -1)
            ) as revenue_rank
        from revenue_by_{{ kind }}
    ),

    largest as (
        select * from ranked where revenue_rank <= :most
    ),

    their_bookings as (
        select fact.*, largest.currency_code
        from fact
        inner join largest
            on
                coalesce(fact.{{ kind }}_id, -1) = coalesce(largest.{{ kind }}_id, -1)
                and coalesce(fact.currency, '') = largest.currency_code
    )
"""
_TOTALS = (
    _LARGEST
    + """
    select
        currency_code, {{ kind }}_id as id, {{ 'original_host_name' if kind == 'host' else 'listing_name' }} as name,
        {{ measures }}
    from largest
    order by currency_code, revenue_rank
"""
)
_BY_BOOKING_MONTH = (
    _LARGEST
    + """
    select
        currency_code, {{ kind }}_id as id, cast(date_trunc('month', booking_date) as date) as month,
        {{ revenue_measures() }}
    from their_bookings
    group by 1, 2, 3
    order by 1, 2, 3
"""
)
_BY_STAY_MONTH = (
    _LARGEST
    + """
    select
        their_bookings.currency_code, their_bookings.{{ kind }}_id as id, stays.month,
        cast(sum(stays.nights) as bigint) as nights, sum(stays.revenue) as revenue
    from {{ landing }}.int_stay_months as stays
    inner join their_bookings on stays.booking_id = their_bookings.booking_id
    group by 1, 2, 3
    order by 1, 2, 3
"""
)
_BY_HOST = (
    _LARGEST
    + """
    select currency_code, host_id, {{ kind }}_id as id, {{ revenue_measures() }}
    from their_bookings
    group by 1, 2, 3
    order by 1, 2, 3
"""
)
_OVERALL = "select coalesce(currency, '') as currency_code, {{ revenue_measures() }} from fact group by 1 order by 1"
_MONTHS = "select coalesce(currency, '') as currency_code, month, {{ measures }} from {{ mart }} order by month"


def read_bookings(reader: Reader) -> dict[str, Any] | None:
    """The bookings in each currency, which are never added together. None if there are none."""

    def by_currency(sql: str, **pieces: Any) -> dict[str, Rows]:
        rows = reader.records(sql, {"most": LARGEST_SHOWN}, **({"measures": _MEASURES} | pieces))
        return dict(grouped(rows, "currency_code"))

    overall = by_currency(_OVERALL) if reader.has("revenue_by_month") else {}
    if not overall:
        return None
    tables = {
        "overall": overall,
        "months": by_currency(_MONTHS, mart="revenue_by_month"),
        "stay_months": by_currency(_MONTHS, mart="revenue_by_stay_month", measures="nights, revenue"),
        "listings_of_hosts": by_currency(_BY_HOST, kind="listing"),
    }
    for kind in ("host", "listing"):
        tables[f"{kind}s"] = by_currency(_TOTALS, kind=kind)
        tables[f"{kind}_months"] = by_currency(_BY_BOOKING_MONTH, kind=kind)
        tables[f"{kind}_stay_months"] = by_currency(_BY_STAY_MONTH, kind=kind) if reader.has("int_stay_months") else {}
    return {
        "currencies": [
            {"id": currency} | {name: pack(table.get(currency, [])) for name, table in tables.items()}
            for currency in sorted(overall, key=lambda currency: -overall[currency][0]["bookings"])
        ],
        "occupancy": pack(reader.records("select * from occupancy_by_month order by month")),
        "largest_shown": LARGEST_SHOWN,
    }
