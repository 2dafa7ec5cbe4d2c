"""Take the rule's steps for each layer of a city."""

from collections.abc import Sequence

import numpy as np

from airdata_platform.answers.disclosure.arrays import (
    Flags,
    Indexes,
    Layer,
    Numbers,
    numbered,
    sums_by,
    sums_by_place_and_kind,
)
from airdata_platform.answers.disclosure.deductions import NO_WHOLE, Totals, wholes_of, with_what_follows
from airdata_platform.answers.disclosure.groups import Rule, safe_segments
from airdata_platform.answers.disclosure.remainders import beside_their_city
from airdata_platform.answers.disclosure.ties import Pieces, tied_to_hidden


def _pieces(listings: Numbers, kinds: Indexes, layer: Layer, blocks: Indexes) -> tuple[Pieces, Indexes]:
    """The pieces into which the layer cuts the `blocks`, and the piece that each lot is in."""
    pairs, piece_of_lot = numbered(blocks * layer.size + layer.places)
    their_blocks, their_places = np.divmod(pairs, layer.size)
    their_kinds = np.zeros(len(their_blocks), np.intp)
    their_kinds[piece_of_lot] = kinds
    their_listings = sums_by(piece_of_lot, listings, len(their_blocks))
    return Pieces(their_listings, their_kinds, Layer(their_places, layer.size), their_blocks), piece_of_lot


def showable(listings: Numbers, kinds: Indexes, layers: Sequence[Layer], segments: Flags, fewest: int) -> list[Flags]:
    """For each layer, by place and segment, whether a sum over these listings may be shown.

    `listings`, `kinds` and each layer's places are by lot: some listings that have one kind and lie in the same places.
    The first layer is the city, and the coarser layers come next. `segments` are as in `Rule`. Whatever can be added or
    subtracted from all the shown sums rests on at least `fewest` listings, or on none.
    """
    rule, has_any = Rule(segments, fewest), listings > 0
    listings, kinds = listings[has_any], kinds[has_any]
    layers = [Layer(layer.places[has_any], layer.size) for layer in layers]
    decided: list[Flags] = []
    blocks = kinds
    for number, layer in enumerate(layers):
        # This layer's pieces are the next one's blocks.
        pieces, blocks = _pieces(listings, kinds, layer, blocks)
        counts = sums_by_place_and_kind(pieces.layer, pieces.kinds, pieces.listings, segments.shape[1])
        shown = safe_segments(np.ones((layer.size, len(segments)), bool), counts, counts, rule)
        if number == 1:
            cities = wholes_of(layer, layers[0])
            for city in np.unique(cities[cities != NO_WHOLE]):
                parts = cities == city
                shown[parts] = beside_their_city(shown[parts], decided[0][city], counts[parts], rule)
        elif number > 1:
            shown = tied_to_hidden(shown, pieces, counts, rule)
            totals = [Totals(wholes_of(layer, earlier), its) for earlier, its in zip(layers, decided, strict=False)]
            shown = with_what_follows(shown, counts, segments, totals)
        decided.append(shown)
    return decided
