"""What `booking_amount` means: the remembered choice, and the check that asks for one."""

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING

from airdata_platform.errors import BadInput
from airdata_platform.lake.base import Lake, read_json, write_json
from airdata_platform.sources.bookings.tables import BOOKINGS
from airdata_platform.warehouse.base import Session

if TYPE_CHECKING:
    import pandas as pd

    from airdata_platform.lake.raw import Delivery
    from airdata_platform.lake.staged import Staged

_CHOICE = "raw/bookings/amount-is.json"
_NAMES = ["nights_booked", "booking_amount"]
_SAMPLE = 20_000


def chosen(lake: Lake) -> str | None:
    choice: str | None = read_json(lake, _CHOICE)
    return choice


def remember(lake: Lake, choice: str) -> None:
    """Beside the raw files, since a rebuild needs it."""
    write_json(lake, _CHOICE, choice)


def growth(bookings: "pd.DataFrame") -> float | None:
    """The rank correlation of amounts with nights, if it is over 0.4 and too strong to be chance."""
    ranks = bookings.astype(float).dropna().rank()
    if len(ranks) < 5 or ranks.nunique().min() < 2:
        return None
    r = float(ranks.corr().iloc[0, 1])
    return r if r > 0.4 and r * math.sqrt(len(ranks) - 2) > 3.5 * math.sqrt(max(1 - r * r, 0)) else None


def check_amounts(staged: "Staged", deliveries: Sequence["Delivery"], session: Session) -> None:
    """A delivery too small to tell by is judged together with earlier ones."""
    import pandas as pd
    import pyarrow.parquet as pq

    if chosen(staged.lake) or not staged.count(BOOKINGS):
        return
    with staged.local(BOOKINGS) as path:
        arriving = next(pq.ParquetFile(path).iter_batches(_SAMPLE, columns=_NAMES)).to_pandas().astype(float)
    held = session.rows(f"select {', '.join(_NAMES)} from {session.name(BOOKINGS)} limit {_SAMPLE}")
    together = pd.concat([arriving, pd.DataFrame(held, columns=_NAMES).astype(float)]) if held else arriving
    if r := growth(arriving) or growth(together):
        raise BadInput(
            f"booking_amount grows with nights_booked (rank correlation {r:.2f}), so it looks like the stay's total, "
            "and multiplying it by the nights would overstate revenue. Run the load again with --amount-is total, or "
            "with --amount-is nightly if it is a price per night. The choice is remembered.",
            deliveries[-1].number,
        )
