"""Tables with a row for each title or the like, which are too large for a worker to hold."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, fields
from typing import TYPE_CHECKING, Any, Self

import numpy as np
import pyarrow as pa

from wikimend.columnar.arrays import Array, LazyArray, in_chunks, pick
from wikimend.columnar.arrow import from_arrow
from wikimend.columnar.blocks import in_blocks
from wikimend.columnar.external_sort import by_key, joined
from wikimend.columnar.groups import Groups
from wikimend.columnar.key_ranges import Sorted
from wikimend.columnar.search import find
from wikimend.columnar.sorting import order_of
from wikimend.columnar.table import Table

MOST_HELD_STRINGS = 50_000  # of one column. As Python's objects they take about 80 bytes each


@dataclass(frozen=True)
class KeyedTable(Sorted, Table):
    """In the order of its first column. A long column of strings stays in its file."""

    @property
    def sort_keys(self) -> Array:
        return getattr(self, fields(self)[0].name)

    @classmethod
    def merge(cls, parts: Iterable[Self]) -> Self:
        """The parts need not be sorted. Rows with equal keys keep their order."""
        whole = cls.pooled(parts)
        return whole.view(order_of(whole.sort_keys))

    if not TYPE_CHECKING:

        def __getattr__(self, name):
            if (
                "_stored" in vars(self)
                and name in self.__dataclass_fields__
                and len(self) > MOST_HELD_STRINGS
            ):
                column = self.arrow(name)
                is_text = pa.types.is_large_string(column.type)
                vars(self)[name] = MappedStrings(column) if is_text else from_arrow(column)
                return vars(self)[name]
            return super().__getattr__(name)


@dataclass(frozen=True)
class KeySums(KeyedTable):
    """Whole numbers summed by key, with a column of `sums` for each thing counted."""

    key: Array
    sums: Array

    @classmethod
    def of(cls, keys: Array, *columns: Array) -> Self:
        groups = Groups(keys)
        return cls(groups.keys, np.column_stack([groups.sum(column) for column in columns]))

    @classmethod
    def merge(cls, parts: Iterable[Self]) -> Self:
        pieces = (cls.of(key, *sums.T) for key, sums in by_key((part.key, part.sums) for part in parts))
        return cls(*joined((piece.key, piece.sums) for piece in pieces))

    @classmethod
    def tally(cls, blocks: Iterable[Array]) -> Self:
        """How often each key occurs."""
        return cls.merge(cls.of(keys, np.ones(len(keys))) for keys in blocks)

    def at(self, keys: Array) -> Array:
        """A row for each thing counted. An unknown key has none of any."""
        return pick(self.sums, find(self.key, keys)).T

    def keys_where(self, test: Callable[..., Array]) -> Array:
        """`test` is given each column of the sums."""
        return in_blocks(lambda rows: self.key[rows[test(*self.sums[rows].T)]], len(self))


class MappedStrings(LazyArray):
    """Stands in for an array of strings, and makes Python's objects only of the rows that are read."""

    dtype = np.dtype(object)
    __hash__ = None  # type: ignore[assignment]

    def __init__(self, column: pa.Array) -> None:
        self._column, self.shape = column, (len(column),)

    def __getitem__(self, rows: Any) -> Any:
        if isinstance(rows, slice):
            return from_arrow(self._column[rows])
        if not np.ndim(rows):
            return self._column[int(rows)].as_py()
        rows = np.asarray(rows)
        rows = np.flatnonzero(rows) if rows.dtype == bool else rows.astype(np.int64)
        taken = self._column.take(np.where(rows < 0, rows + len(self), rows).ravel())
        return from_arrow(taken).reshape(rows.shape)

    def __iter__(self) -> Iterator[str]:
        return (each for chunk in in_chunks(self._column) for each in from_arrow(chunk))

    def __eq__(self, other: object) -> Any:
        if not isinstance(other, str):
            return np.asarray(self) == other
        return np.concatenate([from_arrow(chunk) == other for chunk in in_chunks(self._column)])

    def __ne__(self, other: object) -> Any:
        return ~(self == other)

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Array:
        return from_arrow(self._column)

    def __arrow_array__(self, type: pa.DataType | None = None) -> pa.Array:
        return self._column
