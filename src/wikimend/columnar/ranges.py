"""Many ranges of positions at once, such as the tokens of every link."""

import numpy as np

from wikimend.columnar.arrays import Array
from wikimend.columnar.kernels import Integers, Output, kernel, unsigned
from wikimend.columnar.sorting import order_of


def offsets(lengths: Array) -> Array:
    """Where each run starts when runs are laid end to end, and where the last one stops."""
    bounds = np.empty(len(lengths) + 1, np.int64)
    _add_up(lengths if lengths.dtype == bool else lengths.astype(np.int64, copy=False), bounds)
    return bounds


def places(lengths: Array) -> Array:
    """0, 1, 2, ... within each run."""
    return expand(np.zeros(len(lengths), np.int64), lengths)[1]


def expand(starts: Array, stops: Array) -> tuple[Array, Array]:
    """Every position in the ranges: which range it is in, and the position."""
    size = (stops - starts).sum()
    _expand(starts, stops, owner := np.empty(size, np.int64), position := np.empty(size, np.int64))
    return owner, position


def members(sorted_groups: Array, wanted: Array) -> tuple[Array, Array]:
    """For groups numbered from 0: pairs of a position among the wanted and a row of that group."""
    bounds = offsets(np.bincount(sorted_groups, minlength=wanted.max(initial=0) + 1))
    return expand(bounds.take(wanted), bounds.take(wanted + 1))


def covered(starts: Array, stops: Array, size: int) -> Array:
    """Which of `size` positions lie in at least one of the ranges."""
    if not len(starts):
        return np.zeros(size, bool)
    order = order_of(starts)
    starts, reach = starts[order], np.maximum.accumulate(np.maximum(stops, starts)[order])
    starts = np.maximum(starts, np.concatenate([[0], reach[:-1]]))
    edges = np.concatenate([[0], np.column_stack([starts, reach]).ravel(), [size]])
    return np.repeat(np.arange(len(edges) - 1) % 2 == 1, np.diff(edges))


@kernel
def _add_up(lengths: Array, bounds: Output) -> None:
    bounds[0] = total = 0
    for row in range(len(lengths)):
        total += lengths[row]
        bounds[row + 1] = total


@kernel
def _expand(starts: Integers, stops: Integers, owner: Output, position: Output) -> None:
    filled = 0
    for row in range(len(starts)):
        for at in range(starts[row], stops[row]):
            owner[unsigned(filled)], position[unsigned(filled)] = row, at
            filled += 1
