"""The heaviest rows of each group."""

import numpy as np

from wikimend.columnar.arrays import Array
from wikimend.columnar.kernels import Integers, Output, kernel


def heaviest_of_each(first: Array, weights: Array, most: int) -> Array:
    """`top_of_each` for positive weights. `first` has each group's first row, and the last one's stop."""
    kept, bits = np.empty(len(weights), np.int64), weights.astype(np.float32, copy=False).view(np.int32)
    return kept[: _keep_greatest(first, bits, most, kept)]  # positive floats are in the order of their bits


@kernel
def _keep_greatest(first: Integers, values: Array, most: int, kept: Output) -> int:
    """The least value to keep is found bit by bit, since the processor counts many values at once."""
    count = 0
    for group in range(len(first) - 1):
        own, least = values[first[group] : first[group + 1]], 0
        for bit in range(30 if len(own) > most else -1, -1, -1):
            least |= (_count_from(own, least | 1 << bit) >= most) << bit
        ties = most - _count_from(own, least + 1)
        for row in range(len(own)):
            ties -= own[row] == least
            kept[count] = first[group] + row
            count += (own[row] > least) | (own[row] == least) & (ties >= 0)
    return count


def _count_from(values: Array, least: int) -> int:
    count, narrow = 0, np.int32(least)
    for row in range(len(values)):
        count += values[row] >= narrow
    return count
