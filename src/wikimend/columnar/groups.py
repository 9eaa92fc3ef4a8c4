"""Group by, and the best few of each group."""

from functools import cached_property

import numpy as np

from wikimend.columnar.arrays import Array, run_starts
from wikimend.columnar.ranges import offsets, places
from wikimend.columnar.sorting import order_of


class Groups:
    """Rows gathered by equal key. Groups are in key order, and rows keep their order within one."""

    def __init__(self, keys: Array) -> None:
        self._order = order_of(keys)
        self._opens = run_starts(keys.take(self._order))
        self._starts = self._opens.nonzero()[0]
        self.first: Array = self._order.take(self._starts)
        self.keys: Array = keys.take(self.first)

    @cached_property
    def sizes(self) -> Array:
        return np.concatenate((self._starts[1:], [len(self._order)])) - self._starts

    @cached_property
    def of_row(self) -> Array:
        return self._unsorted(offsets(self._opens)[1:] - 1)

    def sum(self, values: Array) -> Array:
        return np.add.reduceat(values[self._order], self._starts, dtype=np.float64)

    def max(self, values: Array) -> Array:
        if values.dtype == bool:  # `reduceat` is slow on many small groups
            return np.bincount(self.of_row.compress(values), minlength=len(self.first)) > 0
        return np.maximum.reduceat(values[self._order], self._starts)

    def best(self, values: Array) -> Array:
        """Each group's first row that has its greatest value."""
        is_best = values == self.max(values)[self.of_row]
        return -self.max(-np.where(is_best, np.arange(len(values)), len(values)))

    def earlier(self, values: Array) -> Array:
        """For each row, the sum of these integers over the rows before it in its group."""
        before = offsets(values[self._order])[:-1]
        return self._unsorted(before - np.repeat(before[self._starts], self.sizes))

    def ranks(self) -> Array:
        return self._unsorted(places(self.sizes))

    def _unsorted(self, values: Array) -> Array:
        by_row = np.empty_like(values)
        by_row[self._order] = values
        return by_row


def top_of_each(groups: Array, merit: Array, most: int) -> Array:
    """The rows, in their order, that are among the `most` best of their group. Earlier rows win ties."""
    order = order_of(-merit)
    return np.sort(order[Groups(groups[order]).ranks() < most])
