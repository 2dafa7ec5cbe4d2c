"""Stop a delivery whose amounts look like stay totals, until the user has said what they are."""

import math
from collections.abc import Sequence

import pandas as pd
import pyarrow.parquet as pq

from airdata_platform.errors import BadInput
from airdata_platform.lake.raw import Delivery
from airdata_platform.lake.staged import Staged
from airdata_platform.sources.bookings.amount import chosen
from airdata_platform.sources.bookings.tables import BOOKINGS
from airdata_platform.warehouse.base import Session

_NAMES = ["nights_booked", "booking_amount"]
_SAMPLE = 20_000


def growth(bookings: pd.DataFrame) -> float | None:
    """The rank correlation of amounts with nights, if it is over 0.4 and too strong to be chance."""
    ranks = bookings.astype(float).dropna().rank()
    if len(ranks) < 5 or ranks.nunique().min() < 2:
        return None
    r = float(ranks.corr().iloc[0, 1])
    return r if r > 0.4 and r * math.sqrt(len(ranks) - 2) > 3.5 * math.sqrt(max(1 - r * r, 0)) else None


def check_amounts(staged: Staged, deliveries: Sequence[Delivery], session: Session) -> None:
    """A delivery too small to tell by is judged together with earlier ones."""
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
