"""Short vectors over a fixed vocabulary. They take less room than a term matrix, and only give cosines."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from wikimend.columnar.arrays import Array, pick
from wikimend.columnar.external_sort import joined, reordered
from wikimend.columnar.groups import top_of_each
from wikimend.columnar.key_ranges import Pieces, Ragged
from wikimend.columnar.ranges import offsets
from wikimend.columnar.search import find_in_rows
from wikimend.columnar.sorting import order_of
from wikimend.columnar.table import Bundle
from wikimend.retrieval.products import Rows, dot_products
from wikimend.utils.lazy_imports import sparse

MOST_TERMS = 64  # a document's heaviest; bounds the cost of comparing two


@dataclass(frozen=True)
class Vectors(Ragged, Bundle):
    """Unit TF-IDF vectors, a row for each document."""

    first: Array  # of the same type as the columns, or scipy would copy those
    column: Array
    weight: Array
    width: int

    @classmethod
    def of(cls, rows: Array, columns: Array, weights: Array, shape: tuple[int, int]) -> Self:
        kept = top_of_each(rows, weights, MOST_TERMS)
        kept = kept[order_of(rows[kept].astype(np.int64) * shape[1] + columns[kept])]
        rows, columns, weights = rows[kept], columns[kept], weights[kept]
        lengths = np.sqrt(np.bincount(rows, weights**2))
        first = offsets(np.bincount(rows, minlength=shape[0])).astype(np.int32)
        return cls(first, columns.astype(np.int32), (weights / lengths[rows]).astype(np.float32), shape[1])

    @classmethod
    def stack(cls, parts: list[Self], order: Array) -> Self:
        """All the parts' rows, in this order."""
        sizes = np.concatenate([np.diff(part.first) for part in parts])
        pieces = reordered(((part.column, part.weight) for part in parts), sizes, order)
        column, weight = joined(entries for _, entries in pieces)
        return cls(offsets(sizes[order]).astype(np.int32), column, weight, parts[0].width)

    def rows(self, span: slice) -> Self:
        first = self.first[span.start : span.stop + 1]
        own = slice(first[0], first[-1])
        return type(self)(first - first[0], self.column[own], self.weight[own], self.width)

    @classmethod
    def end_to_end(cls, pieces: Pieces[Self]) -> Self:
        column, weight = map(pieces.chained, ("column", "weight"))
        return cls(pieces.offsets("first"), column, weight, pieces.first.width)

    @cached_property
    def matrix(self) -> "sparse.csr_array":
        return sparse.csr_array((self.weight, self.column, self.first), (len(self.first) - 1, self.width))

    def take(self, rows: Array) -> Self:
        matrix = self.matrix[rows]
        return type(self)(matrix.indptr, matrix.indices, matrix.data, self.width)

    def get(self, rows: Array, columns: Array) -> Array:
        return pick(self.weight, find_in_rows(self.column.view(np.uint32), self.first, rows, columns))

    def cosines(self, rows: Array, other: Self, other_rows: Array) -> Array:
        own, theirs = (Rows(v.first, v.column, v.weight, at) for v, at in ((self, rows), (other, other_rows)))
        return dot_products(own, theirs, self.width)
