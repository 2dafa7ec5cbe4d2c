"""Step 1: what one place can show, taken alone.

The segments that a place shows cut its kinds into *groups*: two kinds are in one group unless a shown segment has just
one of them. Subtraction gives the sum of each group, and nothing finer. So no group may be small.

A place has 19 homes and one room. If it shows only its total, that is one group of 20. If it showed its homes too, the
room would be a group of its own, so it does not.

Here and in the later steps, `shown` is by place and segment, and `counts` are listings by place and kind.
"""

from typing import NamedTuple

import numpy as np

from airdata_platform.answers.disclosure.arrays import Flags, Indexes, Numbers, sums_by


class Rule(NamedTuple):
    segments: Flags
    """By segment and kind, whether the segment has the kind. The most wanted segments come first."""
    fewest: int
    """The fewest listings that a sum may describe."""


class Groups(NamedTuple):
    """Both are by place and kind."""

    first_kind: Indexes
    """The first kind in this one's group, which stands for the group."""
    is_hidden: Flags
    """Whether no shown segment has the kind, so that no sum tells of it."""


def groups_of(shown: Flags, segments: Flags) -> Groups:
    # A bit for each shown segment that has the kind. Kinds with the same bits cannot be told apart.
    bits = (shown * 2.0 ** np.arange(len(segments))) @ segments
    is_together = bits[:, :, None] == bits[:, None, :]
    return Groups(first_kind=is_together.argmax(axis=2), is_hidden=bits == 0)


def _group_sizes(groups: Groups, counts: Numbers) -> Numbers:
    """By place and kind, the listings of the kind's whole group."""
    places, kinds = counts.shape
    group_numbers = kinds * np.arange(places)[:, None] + groups.first_kind
    return sums_by(group_numbers.ravel(), counts.ravel(), counts.size)[group_numbers]


def safe_segments(wanted: Flags, counts: Numbers, covering: Numbers, rule: Rule) -> Flags:
    """Of each place's `wanted` segments, taken in turn, those that leave no group small.

    A group's size is its number of `covering` listings: all of them in this step, and only some in step 3.
    """
    shown = np.zeros_like(wanted)
    for segment in range(len(rule.segments)):
        shown[:, segment] = wanted[:, segment]
        groups = groups_of(shown, rule.segments)
        is_exposed = (counts > 0) & ~groups.is_hidden & (_group_sizes(groups, covering) < rule.fewest)
        shown[is_exposed.any(axis=1), segment] = False
    return shown
