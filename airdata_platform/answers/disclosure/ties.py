"""Step 3: what a further layer, such as census tracts, can show beside the earlier ones.

Its sums and theirs can be combined in too many ways to try each, so this step asks for something stricter.

The earlier layers cut the listings into *blocks*, which none of their sums splits. If a block and one of this layer's
groups have enough listings in common, they are *tied*: a combination of sums that counts the one but not the other
counts all those listings, which are not few. Things that are tied act as one, and can be tied to more.

What the layer does not show is in none of its sums. So a group that is tied to that cannot be part of a small
combination. Any other group is *loose*, and small places show less until none is.
"""

from typing import NamedTuple

import numpy as np

from airdata_platform.answers.disclosure.arrays import (
    Flags,
    Indexes,
    Layer,
    Numbers,
    sums_by,
    sums_by_place_and_kind,
)
from airdata_platform.answers.disclosure.groups import Rule, groups_of, safe_segments

_HIDDEN = 0
"""The thing that stands for all that the layer does not show."""


class Pieces(NamedTuple):
    """A piece is the listings that one place has in one block. They are of one kind. Each array is by piece."""

    listings: Numbers
    kinds: Indexes
    layer: Layer
    blocks: Indexes


class _Ties:
    """Numbered things, and the listings that pairs of them have in common."""

    def __init__(self, pairs: Indexes, in_common: Numbers, things: int, fewest: int) -> None:
        self.leaders = np.arange(things)
        """For each thing, the lowest one that it is tied to."""
        self._pairs, self._in_common, self._fewest = pairs, in_common, fewest

    def tie(self, ones: Indexes, others: Indexes) -> None:
        """Tie these pairs, and then all that have enough in common."""
        while True:
            self._join(ones, others)
            self._add_up_by_leaders()
            ones, others = self._pairs[:, self._in_common >= self._fewest]
            if not ones.size:
                return

    def _join(self, ones: Indexes, others: Indexes) -> None:
        while (self.leaders[ones] != self.leaders[others]).any():
            lower, higher = np.sort([self.leaders[ones], self.leaders[others]], axis=0)
            np.minimum.at(self.leaders, higher, lower)
            while (self.leaders != self.leaders[self.leaders]).any():
                self.leaders = self.leaders[self.leaders]

    def _add_up_by_leaders(self) -> None:
        """Keep one pair for each two leaders, the lower first, with all that their things have in common."""
        ones, others = self.leaders[self._pairs]
        is_apart, things = ones != others, len(self.leaders)
        keys = np.minimum(ones, others) * things + np.maximum(ones, others)
        # With `return_index`, NumPy sorts in a way that is quick when most are in order already.
        distinct, _, of_pair = np.unique(keys[is_apart], return_index=True, return_inverse=True)
        self._pairs = np.array(np.divmod(distinct, things))
        self._in_common = sums_by(of_pair, self._in_common[is_apart], len(distinct))


def _first_of_each_leader(places: Indexes, leaders: Indexes, preferred: Indexes) -> Indexes:
    """Of the `places` of some pieces, those that come first in `preferred` under all their pieces' `leaders`."""
    ranks = np.argsort(preferred)[places]
    best_ranks = np.full(leaders.max() + 1, len(preferred))
    np.minimum.at(best_ranks, leaders, ranks)
    is_first = np.zeros(len(preferred), bool)
    is_first[places] = True
    is_first[places[ranks > best_ranks[leaders]]] = False
    return np.flatnonzero(is_first)


def tied_to_hidden(shown: Flags, pieces: Pieces, counts: Numbers, rule: Rule) -> Flags:
    """What the places can still show once no group is loose."""
    shown, places = shown.copy(), pieces.layer.places
    # The things are numbered: first what is hidden, then each kind of each place, and then the blocks.
    kind_things = 1 + np.arange(counts.size).reshape(counts.shape)
    block_things = 1 + counts.size + pieces.blocks
    pairs = np.array([kind_things[places, pieces.kinds], block_things])
    ties = _Ties(pairs, pieces.listings, block_things.max(initial=counts.size) + 1, rule.fewest)

    def tie_the_kinds_of_each_group(some_places: Indexes) -> None:
        groups = groups_of(shown[some_places], rule.segments)
        firsts = np.where(groups.is_hidden, _HIDDEN, kind_things[some_places, :1] + groups.first_kind)
        ties.tie(kind_things[some_places].ravel(), firsts.ravel())

    tie_the_kinds_of_each_group(np.arange(len(counts)))
    while (is_loose := (ties.leaders[kind_things] != _HIDDEN) & (counts > 0)).any():
        leaders = ties.leaders[block_things]
        in_tied_blocks = pieces.listings * (leaders == _HIDDEN)
        # A group is no longer loose once it has enough of these listings.
        covering = np.where(
            is_loose, sums_by_place_and_kind(pieces.layer, pieces.kinds, in_tied_blocks, counts.shape[1]), counts
        )
        is_loose_piece = is_loose[places, pieces.kinds] & (leaders != _HIDDEN)

        # One place gives way for each loose lot of things. Best is one that can keep its total, next one that has
        # enough listings in a block to tie it, and next the smallest.
        loses_its_total = covering.sum(axis=1) < rule.fewest
        ties_a_block = np.isin(np.arange(len(counts)), places[is_loose_piece & (pieces.listings >= rule.fewest)])
        preferred = np.lexsort((counts.sum(axis=1), ~ties_a_block, loses_its_total))
        giving_way = _first_of_each_leader(places[is_loose_piece], leaders[is_loose_piece], preferred)

        shown[giving_way] = safe_segments(shown[giving_way], counts[giving_way], covering[giving_way], rule)
        tie_the_kinds_of_each_group(giving_way)
    return shown
