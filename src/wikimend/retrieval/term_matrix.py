"""Weighted sets of hashed terms, a row for each document."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from wikimend.columnar.arrays import Array, pick
from wikimend.columnar.external_sort import joined, reordered, spans
from wikimend.columnar.key_ranges import Pieces, Ragged, chained
from wikimend.columnar.packing import Packing
from wikimend.columnar.ranges import expand, offsets
from wikimend.columnar.search import find_in_rows
from wikimend.columnar.table import Bundle
from wikimend.columnar.top_k import heaviest_of_each
from wikimend.retrieval.frequencies import DocumentFrequencies
from wikimend.retrieval.products import Rows, dot_products
from wikimend.utils.lazy_imports import sparse

TERM_BITS = 39
_CELL = Packing(TERM_BITS)  # a row and a term
ROW_BITS = 24  # what is left of an int64: room for 16 million documents


def as_terms(keys: Array) -> Array:
    """Hashes, cut to the length that a matrix keeps."""
    return _CELL.low(keys.astype(np.int64))


@dataclass(frozen=True)
class TermMatrix(Ragged, Bundle):
    cells: Array  # sorted; the row in the high bits, the term in the low ones
    weight: Array
    first: Array  # for each row, and one past the last

    @classmethod
    def count(cls, rows: Array, keys: Array, size: int) -> Self:
        """How often each row has each key."""
        cells, counts = np.unique(_cells(rows, as_terms(keys)), return_counts=True)
        return cls._of(cells, counts, size)

    @classmethod
    def stack(cls, parts: Sequence[Self], order: Array | None = None) -> Self:
        """All the parts' rows, in this order or in their own."""
        sizes = np.concatenate([np.diff(part.first) for part in parts])
        order = np.arange(len(sizes)) if order is None else order
        pieces = reordered(((part.cells, part.weight) for part in parts), sizes, order)
        cells, weight = joined((_cells(rows, _CELL.low(old)), weight) for rows, (old, weight) in pieces)
        return cls(cells, weight, offsets(sizes[order]))

    def rows(self, span: slice) -> Self:
        first = self.first[span.start : span.stop + 1]
        own = slice(first[0], first[-1])
        return type(self)(self._moved(own, -span.start), self.weight[own], first - first[0])

    @classmethod
    def end_to_end(cls, pieces: Pieces[Self]) -> Self:
        def cells() -> Iterator[Array]:
            before = 0
            for piece in pieces:
                yield piece._moved(slice(None), before)
                before += len(piece)

        return cls(chained(cells()), pieces.chained("weight"), pieces.offsets("first"))

    def _moved(self, entries: slice, rows: int) -> Array:
        return self.cells[entries] + _CELL.pack(np.array(rows, np.int64), 0)

    def __len__(self) -> int:
        return len(self.first) - 1

    @cached_property
    def row(self) -> Array:
        return _CELL.high(self.cells)

    @cached_property
    def term(self) -> Array:
        return _CELL.low(self.cells)

    @cached_property
    def sizes(self) -> Array:
        return np.diff(self.first)

    def sizes_of(self, rows: Array) -> Array:
        """For a whole wiki's matrix, of which no worker should keep `sizes`."""
        return self.first.take(rows + 1) - self.first.take(rows)

    def totals(self, values: Array) -> Array:
        return np.bincount(self.row, values, len(self))

    def document_frequencies(self) -> DocumentFrequencies:
        return DocumentFrequencies.count(_CELL.low(self.cells), len(self))

    def in_pieces(self) -> Iterator[tuple[Array, Array, Array]]:
        """The entries' rows, terms and weights, as many at a time as fit in memory."""
        for span in spans(self.sizes):
            at = slice(self.first[span.start], self.first[span.stop])
            yield _CELL.high(self.cells[at]), _CELL.low(self.cells[at]), self.weight[at]

    def take(self, rows: Array) -> Self:
        _, at = self.entries(rows)
        return self._laid_out(_CELL.low(self.cells[at]), self.weight[at], self.sizes_of(rows))

    def only(self, entries: Array) -> Self:
        entries = np.flatnonzero(entries) if entries.dtype == bool else entries
        return self._of(self.cells[entries], self.weight[entries], len(self))

    def heaviest(self, most: int) -> Self:
        return self.only(heaviest_of_each(self.first, self.weight, most))

    def weighted(self, weight: Array) -> Self:
        return replace(self, weight=weight.astype(np.float32))

    def times_idf(self, frequencies: DocumentFrequencies) -> Self:
        return self.weighted(self.weight * frequencies.idf(self.term))

    def renamed(self, terms: Array) -> Self:
        """With another term for each entry. They must be in the same order."""
        return replace(self, cells=_cells(self.row, terms))

    def flat(self) -> Self:
        return self.weighted(np.ones(len(self.weight)))

    def as_unit_vectors(self) -> Self:
        return self.weighted(self.weight / np.sqrt(self.totals(self.weight**2))[self.row])

    def as_shares(self) -> Self:
        return self.weighted(self.weight / self.totals(self.weight)[self.row])

    def entries(self, rows: Array) -> tuple[Array, Array]:
        """Pairs of a position among the rows and one of that row's entries."""
        return expand(self.first[rows], self.first[rows + 1])

    def get(self, rows: Array, keys: Array) -> Array:
        return pick(self.weight, find_in_rows(self.cells, self.first, rows, _cells(rows, as_terms(keys))))

    def dot(self, rows: Array, other: Self, other_rows: Array) -> Array:
        """Pair by pair. It costs as much as both rows are long."""
        if not len(rows):
            return np.zeros(0, np.float32)
        return self._vectors(rows).multiply(other._vectors(other_rows)).sum(axis=1)

    def dot_of_numbered(self, rows: Array, other: Self, other_rows: Array, width: int) -> Array:
        """`dot` for terms below `width`, in a fraction of the time."""
        own, theirs = (Rows(m.first, m.cells, m.weight, at) for m, at in ((self, rows), (other, other_rows)))
        return dot_products(own, theirs, width, _CELL.largest_low)

    def _vectors(self, rows: Array) -> "sparse.csr_array":
        """These rows with a column for each term. The others are not copied, and may be very many."""
        vectors = self._matrix[rows]
        vectors.indices = _CELL.low(vectors.indices)
        return vectors

    @cached_property
    def _matrix(self) -> "sparse.csr_array":
        return sparse.csr_array((self.weight, self.cells, self.first), (len(self), 2**63 - 1))

    @classmethod
    def _of(cls, cells: Array, weight: Array, size: int) -> Self:
        first = np.searchsorted(cells, _CELL.pack(np.arange(size + 1), 0))
        return cls(cells, weight.astype(np.float32), first)

    @classmethod
    def _laid_out(cls, terms: Array, weight: Array, sizes: Array) -> Self:
        return cls(_cells(np.repeat(np.arange(len(sizes)), sizes), terms), weight, offsets(sizes))


def _cells(rows: Array, terms: Array) -> Array:
    return _CELL.pack(rows.astype(np.int64), terms)
