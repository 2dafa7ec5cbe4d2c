"""The arrays that the rule works on."""

from typing import NamedTuple

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

Numbers = NDArray[np.float64]
Flags = NDArray[np.bool_]
Indexes = NDArray[np.intp]


class Layer(NamedTuple):
    places: Indexes
    """The number of the place that each listing, or each lot of like listings, lies in."""
    size: int
    """How many places there are. The same area in two snapshots is two places."""


def is_few(counts: Numbers, fewest: int) -> Flags:
    return (counts > 0) & (counts < fewest)


def numbered(values: Indexes) -> tuple[Indexes, Indexes]:
    """The distinct values, and the number of each value among them. Unlike `np.unique`, this need not sort them."""
    encoded = pa.array(values).dictionary_encode()
    return encoded.dictionary.to_numpy(), encoded.indices.to_numpy().astype(np.intp)


def sums_by(numbers: Indexes, values: Numbers, size: int) -> Numbers:
    """For each number under `size`, the sum of the values that have it."""
    return np.bincount(numbers, values, size).astype(np.float64, copy=False)


def sums_by_place_and_kind(layer: Layer, kinds: Indexes, values: Numbers, number_of_kinds: int) -> Numbers:
    sums = sums_by(layer.places * number_of_kinds + kinds, values, layer.size * number_of_kinds)
    return sums.reshape(layer.size, number_of_kinds)
