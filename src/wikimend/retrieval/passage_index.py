"""Which passages of a document have a term. No look-up costs more for a document with many passages."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self

import numpy as np

from wikimend.columnar.arrays import Array, run_starts
from wikimend.columnar.external_sort import merged_runs
from wikimend.columnar.hashing import combine
from wikimend.columnar.key_ranges import Sorted
from wikimend.columnar.packing import Packing
from wikimend.columnar.ranges import expand
from wikimend.columnar.search import search
from wikimend.columnar.sorting import distinct
from wikimend.columnar.table import Bundle

_COUNTED = Packing(4)  # a posting and its count
_PLACED = Packing(14)  # a hash of document and term, and a place
_HASHED = Packing(_COUNTED.low_bits + _PLACED.low_bits)  # that hash, and all the rest
LAST_PLACE = _PLACED.largest_low


@dataclass(frozen=True)
class PassageIndex(Sorted, Bundle):
    """A cell packs a hash of document and term, the passage's place in the document, and a count."""

    cells: Array  # sorted

    @classmethod
    def of(cls, documents: Array, terms: Array, places: Array) -> Self:
        """One row for each time that a term occurs."""
        cells = np.sort(_cells(documents, terms, places)[places <= LAST_PLACE])
        first = np.flatnonzero(run_starts(cells))
        counts = np.minimum(np.diff(first, append=len(cells)), _COUNTED.largest_low)
        return cls(_COUNTED.with_low(cells[first], counts.astype(np.uint64)))

    @classmethod
    def merge(cls, parts: Iterable[Self]) -> Self:
        return cls(merged_runs(part.cells for part in parts))

    @property
    def sort_keys(self) -> Array:
        return self.cells

    def uncounted(self) -> Self:
        """Each term once for a passage, however many of the merged parts had it."""
        return type(self)(distinct(_COUNTED.with_low(self.cells, _COUNTED.largest_low)))

    def spread(self, documents: Array, terms: Array) -> Array:
        """In how many of the document's passages each term stands."""
        start, stop = self._range(documents, terms)
        return stop - start

    def places(self, documents: Array, terms: Array, most: int) -> tuple[Array, Array]:
        """The first few passages with each term: which query found it, and its place."""
        start, stop = self._range(documents, terms)
        query, at = expand(start, np.minimum(stop, start + most))
        return query, _PLACED.low(_COUNTED.high(self.cells[at])).astype(np.int64)

    def count(self, documents: Array, terms: Array, places: Array) -> Array:
        if not len(self.cells):
            return np.zeros(len(terms))
        wanted = _cells(documents, terms, places)
        found = self.cells.take(search(self.cells, wanted), mode="clip")
        return np.where(_COUNTED.high(found) == _COUNTED.high(wanted), _COUNTED.low(found), 0).astype(
            np.float64
        )

    def _range(self, documents: Array, terms: Array) -> tuple[Array, Array]:
        lowest = _cells(documents, terms, np.zeros(1))
        return search(self.cells, lowest), search(self.cells, _HASHED.with_low(lowest, _HASHED.largest_low))


def _cells(documents: Array, terms: Array, places: Array) -> Array:
    return _HASHED.with_low(combine(terms, documents), _COUNTED.pack(places.astype(np.uint64), 0))
