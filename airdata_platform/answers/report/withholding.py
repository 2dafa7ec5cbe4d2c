"""Take out of a city's figures those that describe a few listings, alone or by subtraction."""

from collections.abc import Mapping, Sequence

import numpy as np

from airdata_platform.answers.disclosure import FEWEST_LISTINGS
from airdata_platform.answers.disclosure.arrays import Flags, Indexes, Layer, Numbers, is_few
from airdata_platform.answers.disclosure.layers import showable
from airdata_platform.answers.report.markets import KINDS, KINDS_OF_SEGMENTS, PRICES, ROOM_TYPES, STAYS, SUMS, Figures


def hidden_sums(
    kinds: Indexes, priced: Numbers, short_term: Numbers, layers: Sequence[Layer]
) -> list[dict[str, Flags]]:
    """For each layer, and by the listings that a sum is over, whether it is withheld, by area and segment.

    The arguments have a value for each listing of one snapshot. The first layer is the whole city.
    """
    short_let_homes, other_homes = (1.0 * (kinds == KINDS.index((ROOM_TYPES[0], stay))) for stay in STAYS)
    bases = {
        "listings": np.ones(len(kinds)),
        "priced_listings": priced,
        "short_term": short_term,
        "short_let_homes": short_let_homes,
        "other_homes": other_homes,
    }
    coarse_first = sorted(range(len(layers)), key=lambda number: layers[number].size)
    hidden: list[dict[str, Flags]] = [{} for _ in layers]
    for base, listings in bases.items():
        shown = showable(listings, kinds, [layers[each] for each in coarse_first], KINDS_OF_SEGMENTS, FEWEST_LISTINGS)
        for number, flags in zip(coarse_first, shown, strict=True):
            hidden[number][base] = ~flags
    return hidden


def _by_kind(counts: Numbers) -> Numbers:
    """Counts by area, segment and snapshot, as counts by area, kind and snapshot."""
    by_stay = np.nan_to_num(counts).reshape(len(counts), 1 + len(STAYS), 1 + len(ROOM_TYPES), -1)[:, 1:]
    by_stay[:, :, 0] -= by_stay[:, :, 1:].sum(axis=2)
    return by_stay.reshape(len(counts), len(KINDS), -1)


def _hidden_steps(figures: Figures, city: Figures) -> Flags:
    """Where the listings behind a step of the price index are few. Only the market tables count those."""
    counts, in_city = (_by_kind(each["matched_listings"]) for each in (figures, city))
    counts[-1] = in_city[0] - counts[:-1].sum(axis=0)
    (areas, kinds, days), snapshots = counts.nonzero(), counts.shape[2]
    layers = [Layer(days, snapshots), Layer(areas * snapshots + days, len(counts) * snapshots)]
    _, shown = showable(counts[areas, kinds, days], kinds, layers, KINDS_OF_SEGMENTS, FEWEST_LISTINGS)
    return ~shown.reshape(len(counts), snapshots, -1).swapaxes(1, 2)


def withhold(figures: Figures, city: Figures, by_snapshot: Sequence[Mapping[str, Flags]]) -> None:
    """Take a level's `hidden_sums` out of its figures, and what would give them away."""
    hidden = {base: np.stack([each[base] for each in by_snapshot], axis=2) for base in by_snapshot[0]}
    for base, names in SUMS.items():
        for name in names:
            figures[name][hidden[base]] = np.nan
    # Less the short-let homes' figure, this is that of the other entire homes. So it has those as a second base.
    figures["entire_homes_over_90_nights"][hidden["other_homes"]] = np.nan
    if "commercial_homes_per_1000" in figures:
        figures["commercial_homes_per_1000"][hidden["short_let_homes"]] = np.nan

    # A step of the index is a mean, which can be subtracted like a sum. A median cannot, and 100 tells nothing.
    begins = figures["price_index_since"] == np.arange(figures["listings"].shape[2])
    figures["price_index"][(_hidden_steps(figures, city) | hidden["priced_listings"]) & ~begins] = np.nan
    for name in PRICES:
        figures[name][is_few(figures["priced_listings"], FEWEST_LISTINGS)] = np.nan
