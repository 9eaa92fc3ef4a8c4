"""Columns of hashes that repeat, as dense ids into a dictionary of the distinct ones.

Ids count within one shard. If they counted through the wiki, one new word would change every stored shard.
"""

from collections.abc import Callable
from functools import cached_property
from typing import Any, cast

import numpy as np
import pyarrow as pa

from wikimend.columnar.arrays import Array, LazyArray

FEWEST_ENCODED = 5000  # rows. A shorter column, such as a draft's, is quicker as it is


class DictionaryColumn(LazyArray):
    """Reading some rows gives their values, in a plain array."""

    def __init__(self, ids: Array, dictionary: Array) -> None:
        self.ids, self.dictionary = ids, dictionary
        self.shape, self.dtype = ids.shape, dictionary.dtype

    def __getitem__(self, rows: Any) -> Any:
        return self.dictionary.take(self.ids[rows])

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Array:
        return np.array(self._decoded, dtype, copy=copy)

    def __arrow_array__(self, type: pa.DataType | None = None) -> pa.Array:
        return pa.DictionaryArray.from_arrays(self.ids, self.dictionary, safe=False)

    @cached_property
    def _decoded(self) -> Array:
        values = self.dictionary.take(self.ids)
        values.flags.writeable = False
        return values


def encoded(hashes: Array) -> Array:
    """The same column, with ids in the order of first use."""
    if len(hashes) < FEWEST_ENCODED:
        return hashes
    column = pa.array(hashes).dictionary_encode()
    ids = column.indices.to_numpy().astype(np.min_scalar_type(len(column.dictionary)))
    return with_ids(ids, column.dictionary.to_numpy())


def with_ids(ids: Array, dictionary: Array) -> Array:
    return cast(Array, DictionaryColumn(ids, dictionary))  # type: ignore[abstract]


def recoded(compute: Callable[[Array], Array], column: Array) -> Array:
    """`compute(column)`, for a function of each row alone. It sees each entry of a dictionary once."""
    if isinstance(column, DictionaryColumn) and len(column.dictionary) < len(column):
        return with_ids(column.ids, compute(column.dictionary))
    return compute(np.asarray(column))


def for_each_distinct(compute: Callable[[Array], Array], column: Array) -> Array:
    """`recoded`, as a plain array."""
    return recoded(compute, column)[:]
