"""One query with a column of each kind, and the frame that every warehouse must make of it."""

import pandas as pd

from airdata_platform.warehouse.frames import to_frame

LARGE_ID = 2**53 + 1
DTYPES = {
    "id": "Int64",
    "small": "Int64",
    "price": "float64",
    "share": "float64",
    "is_open": "boolean",
    "label": "str",
    "night": "datetime64[us]",
    "valid_to": "datetime64[us]",
}
ROWS = f"""
    select
        cast(case when n = 1 then {LARGE_ID} end as bigint) as id,
        cast(case when n = 1 then 7 end as smallint) as small,
        cast(case when n = 1 then 1.15 end as decimal(18, 2)) as price,
        cast(case when n = 1 then 0.1 end as double precision) as share,
        case when n = 1 then n > 1 end as is_open,
        cast(case when n = 1 then :label end as varchar) as label,
        cast(case when n = 1 then '2024-02-29' end as date) as night,
        cast(case when n = 1 then '9999-12-31' end as timestamp) as valid_to
    from (select 1 as n union all select 2) as numbers
"""


def check_frames(session):
    def frame(sql, label='a "b",\n5%'):
        return to_frame(session.arrow(sql, {"label": label}))

    both, nulls, empty = (frame(f"{ROWS} where n >= {first} order by n; -- the end") for first in (1, 2, 3))
    for answer, length in ((both, 2), (nulls, 1), (empty, 0)):
        assert (answer.dtypes.astype(str).to_dict(), len(answer)) == (DTYPES, length), answer.dtypes
    days = [pd.Timestamp("2024-02-29"), pd.Timestamp("9999-12-31")]
    assert both.iloc[0].tolist() == [LARGE_ID, 7, 1.15, 0.1, False, 'a "b",\n5%', *days], both.iloc[0]
    assert both.iloc[1].isna().all() and nulls.iloc[0].isna().all()

    labels = frame(f"select label from ({ROWS}) as kinds order by id nulls last", label="")["label"]
    assert labels[0] == "" and labels.isna().tolist() == [False, True]

    # Without the casts, Snowflake's stand-in would sum floats.
    totals = "sum(cast(id as bigint)) as ids, sum(cast(price as decimal(18, 2))) as money, count(*) as n"
    sums = frame(f"select {totals} from ({ROWS}) as kinds")
    assert sums.dtypes.astype(str).tolist() == ["Int64", "float64", "Int64"], sums.dtypes
    assert sums.to_dict("records") == [{"ids": LARGE_ID, "money": 1.15, "n": 2}]
