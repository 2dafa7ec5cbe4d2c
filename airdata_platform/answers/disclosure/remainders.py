"""Step 2: what a city's first places, such as its neighbourhoods, can show beside the city's own sums.

A city's sum less the sums that its places show leaves a *remainder*, which may not be small. If a village with one
listing is the only place that is hidden, it is the remainder, so the next smallest place is hidden with it.

The city's sums can be combined first, so every set of kinds whose sum the city gives away is tried.
"""

from itertools import product

import numpy as np

from airdata_platform.answers.disclosure.arrays import Flags, Numbers, is_few
from airdata_platform.answers.disclosure.groups import Rule, groups_of


def _remainders(shown: Flags, segments: Flags, counts: Numbers, sets: Flags) -> Numbers:
    """By place and set of kinds, the fewest listings that remain if shown sums are taken from the set's sum.

    Each group is either left, and then its listings inside the set remain, or taken, and then those outside it do.
    """
    groups = groups_of(shown, segments)
    is_member = groups.first_kind[:, None, :] == np.arange(counts.shape[1])[:, None]
    by_group_and_kind = is_member * counts[:, None, :]
    if_left = by_group_and_kind @ sets.T
    sizes = np.where(groups.is_hidden, np.inf, by_group_and_kind.sum(axis=2))  # A hidden group cannot be taken.
    if_taken = sizes[:, :, None] - if_left
    remainders: Numbers = np.minimum(if_left, if_taken).sum(axis=1)
    return remainders


def _known_sets(shown_by_city: Flags, segments: Flags, counts: Numbers) -> Flags:
    """By set and kind, the sets of kinds whose sum in the whole city follows from what the city shows."""
    sets = np.array(list(product((False, True), repeat=counts.shape[1])), bool)
    [remainders] = _remainders(shown_by_city[None], segments, counts.sum(axis=0, keepdims=True), sets)
    known: Flags = sets[remainders == 0]
    return known


def _least_to_give_up(shown: Flags, segments: Flags, counts: Numbers, exposed: Flags) -> tuple[int, int]:
    """A place, and the first of the segments that it gives up, so that more remains of the `exposed` set.

    As few segments as will help are given up, and by the smallest place in which they do.
    """
    before = _remainders(shown, segments, counts, exposed[None])
    for first_lost in reversed(range(len(segments))):
        fewer = shown & (np.arange(len(segments)) < first_lost)
        helping = np.flatnonzero(_remainders(fewer, segments, counts, exposed[None]) > before)
        if helping.size:
            return helping[counts[helping].sum(axis=1).argmin()], first_lost
    raise AssertionError("With nothing shown the city's own sum remains, and step 1 has found that large enough.")


def beside_their_city(shown: Flags, shown_by_city: Flags, counts: Numbers, rule: Rule) -> Flags:
    """What the places that make up a city can still show."""
    is_present = counts.any(axis=0)
    shown, counts, segments = shown.copy(), counts[:, is_present], rule.segments[:, is_present]
    sets = _known_sets(shown_by_city, segments, counts)
    remainders = _remainders(shown, segments, counts, sets)
    while (is_exposed := is_few(remainders.sum(axis=0), rule.fewest)).any():
        place, first_lost = _least_to_give_up(shown, segments, counts, sets[is_exposed.argmax()])
        shown[place, first_lost:] = False
        remainders[[place]] = _remainders(shown[[place]], segments, counts[[place]], sets)
    follows_from_shown: Flags = _remainders(shown, segments, counts, segments) == 0
    return follows_from_shown
