"""The array type, and the small idioms that let a stage work on a whole batch at once."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import numpy.typing as npt
from numpy.lib.mixins import NDArrayOperatorsMixin

Array = npt.NDArray[Any]

ABSENT = -1
FEW_ROWS = 512  # rows, for which numpy's own sort and search are the quickest
CACHED_ROWS = 1 << 15  # rows, whose arrays stay in the processor's cache from one step to the next


class LazyArray(NDArrayOperatorsMixin):
    """Stands in for a column that is held in less room. A subclass adds `__getitem__` and `__array__`."""

    shape: tuple[int, ...]
    ndim = 1

    def __len__(self) -> int:
        return self.shape[0]

    def __getattr__(self, name: str) -> Any:
        """Any other method of an array works on the whole."""
        if name.startswith("_"):
            raise AttributeError(name)
        return getattr(np.asarray(self), name)


def in_chunks(strings: Sequence[Any] | Array) -> Iterator[Any]:
    """At least one slice. All of a wiki's titles at once would take 50 bytes for each letter."""
    return (strings[start : start + CACHED_ROWS] for start in range(0, len(strings) or 1, CACHED_ROWS))


def pick(values: Array, positions: Array, default: float | str = 0) -> Array:
    """`values[positions]`, with the default wherever a position is ABSENT."""
    if not len(values):
        return np.full((len(positions), *values.shape[1:]), default, values.dtype)
    picked = values[positions]
    picked[(positions == ABSENT).nonzero()] = default
    return picked


def run_starts(keys: Array) -> Array:
    """True wherever a key differs from the one before it."""
    starts = np.empty(len(keys), bool)
    starts[:1], starts[1:] = True, keys[1:] != keys[:-1]
    return starts


def rolled(values: Array, steps: int) -> Array:
    """`np.roll`, which on one page's tokens takes five times as long."""
    cut = -steps % max(len(values), 1)
    return np.concatenate((values[cut:], values[:cut]))


def ratio(top: Array, bottom: Array) -> Array:
    """`top / bottom`, and NaN, which the models read as "unknown", where there is nothing to divide by."""
    return np.divide(top, bottom, out=np.full(len(top), np.nan), where=bottom > 0)
