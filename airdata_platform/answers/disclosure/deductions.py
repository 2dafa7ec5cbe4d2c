"""Step 4: show the sums of a further layer that a reader could work out anyway.

If a borough shows a sum, and so do all its wards but one, that ward's is the difference.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from airdata_platform.answers.disclosure.arrays import Flags, Indexes, Layer, Numbers

NO_WHOLE = -1


class Totals(NamedTuple):
    """The sums of an earlier layer, as totals of a later one's."""

    wholes: Indexes
    """What `wholes_of` gives."""
    shown: Flags
    """What the earlier layer shows."""


def wholes_of(layer: Layer, earlier: Layer) -> Indexes:
    """For each place, the earlier layer's place that it and others make up exactly, or else `NO_WHOLE`."""
    wholes = np.full(layer.size, NO_WHOLE)
    wholes[layer.places] = earlier.places
    straddles = np.zeros(layer.size, bool)
    straddles[layer.places[wholes[layer.places] != earlier.places]] = True
    not_made_up = earlier.places[straddles[layer.places]]
    return np.where(np.isin(wholes, not_made_up), NO_WHOLE, wholes)


def _last_missing_parts(shown: Flags, totals: Totals) -> Flags:
    """By place and segment, whether this is the only part of a shown total that is not shown."""
    is_missing = ~shown & (totals.wholes != NO_WHOLE)[:, None]
    places, segments = is_missing.nonzero()
    missing_parts = np.zeros(totals.shown.shape, int)
    np.add.at(missing_parts, (totals.wholes[places], segments), 1)
    is_last: Flags = is_missing & ((missing_parts == 1) & totals.shown)[totals.wholes]
    return is_last


def _combinations(known: Flags, counts: Numbers, segments: Flags) -> Flags:
    """By place and segment, whether the sum is a linear combination of the place's `known` ones."""
    sums = segments * (counts[:, None, :] > 0).astype(float)
    known_sums = sums * known[:, :, None]
    projected = sums @ np.linalg.pinv(known_sums, 1e-10) @ known_sums
    is_combination: Flags = np.isclose(projected, sums, atol=1e-6).all(axis=2)
    return is_combination


def with_what_follows(shown: Flags, counts: Numbers, segments: Flags, earlier: Sequence[Totals]) -> Flags:
    shown = shown.copy()
    while (deduced := np.any([_last_missing_parts(shown, totals) for totals in earlier], axis=0)).any():
        places = deduced.any(axis=1)
        shown[places] = _combinations((shown | deduced)[places], counts[places], segments)
    return shown
