"""Columns as Arrow holds them, where a string costs its bytes and no more."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain
from typing import Any, Self

import numpy as np
import pyarrow as pa

from wikimend.columnar.arrays import Array
from wikimend.columnar.dictionary import with_ids
from wikimend.columnar.external_sort import Columns, joined, spilled_offsets


@dataclass(frozen=True)
class ArrowColumns:
    batch: pa.RecordBatch
    rows: Array | None = None  # None for all

    @classmethod
    def pooled(cls, batches: Iterable[pa.RecordBatch]) -> Self:
        remaining = iter(batches)
        schema = (first := next(remaining)).schema
        flat = iter(joined(map(_flat, chain([first], remaining))))
        return cls(pa.record_batch({field.name: _rebuilt(field.type, flat) for field in schema}))

    def __len__(self) -> int:
        return len(self.batch if self.rows is None else self.rows)

    def narrowed(self, rows: Array) -> Self:
        return type(self)(self.batch, rows if self.rows is None else self.rows[rows])

    def arrow(self, name: str) -> pa.Array:
        return self.batch[name] if self.rows is None else self.batch[name].take(self.rows)

    def cell(self, name: str, row: int) -> Any:
        return self.batch[name][row if self.rows is None else int(self.rows[row])].as_py()


def to_arrow(column: Array) -> pa.Array:
    if column.ndim == 2:
        return pa.FixedSizeListArray.from_arrays(pa.array(column.ravel()), column.shape[1])
    return pa.array(column, pa.large_string() if column.dtype == object else None)


def from_arrow(column: pa.Array) -> Array:
    if pa.types.is_fixed_size_list(column.type):
        return from_arrow(column.values).reshape(-1, column.type.list_size)
    if pa.types.is_dictionary(column.type):
        return with_ids(column.indices.to_numpy(), column.dictionary.to_numpy())
    if pa.types.is_boolean(column.type) and len(column):  # ten times quicker than Arrow unpacks them
        bits = np.unpackbits(np.frombuffer(column.buffers()[1], np.uint8), bitorder="little")
        return bits[column.offset :][: len(column)].view(bool)
    return column.to_numpy(zero_copy_only=False)


def utf8_of(column: pa.Array) -> tuple[Array, Array]:
    """The bytes of a column of strings, and where among them each string starts and the last one stops."""
    _, bounds, text = column.buffers()
    return np.frombuffer(text, np.uint8), np.frombuffer(bounds, np.int64)[column.offset :][: len(column) + 1]


def _flat(batch: pa.RecordBatch) -> Columns:
    """Strings become two columns: their lengths, and their bytes."""
    columns: list[Array] = []
    for column in batch.columns:
        if pa.types.is_large_string(column.type):
            text, bounds = utf8_of(column)
            columns += [np.diff(bounds), text[bounds[0] : bounds[-1]].copy()]
        else:
            columns.append(from_arrow(column).copy())
    return tuple(columns)


def _rebuilt(data_type: pa.DataType, flat: Iterator[Array]) -> pa.Array:
    if not pa.types.is_large_string(data_type):
        return to_arrow(next(flat))
    lengths, text = next(flat), next(flat)
    return pa.LargeStringArray.from_buffers(
        len(lengths), *map(pa.py_buffer, (spilled_offsets(lengths), text))
    )
