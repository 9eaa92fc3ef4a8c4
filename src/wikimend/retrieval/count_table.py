"""How often each document has a term, in a third of a term matrix's room. It cannot list the terms."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from wikimend.columnar.arrays import Array, pick
from wikimend.columnar.external_sort import joined, reordered
from wikimend.columnar.key_ranges import Pieces, Ragged
from wikimend.columnar.packing import Packing
from wikimend.columnar.ranges import offsets
from wikimend.columnar.search import find_in_rows
from wikimend.columnar.table import Bundle
from wikimend.retrieval.term_matrix import TERM_BITS, TermMatrix, as_terms

_COUNTED = Packing(6)  # the start of a term's hash, and a count that stops at 63
_TERM = Packing(TERM_BITS - 32)


@dataclass(frozen=True)
class CountTable(Ragged, Bundle):
    """In a document of 1,000 terms, one look-up in 67,000 mistakes another term for the one asked."""

    cells: Array  # sorted within each row
    first: Array

    @classmethod
    def of(cls, counts: TermMatrix) -> Self:
        capped = np.minimum(counts.weight, _COUNTED.largest_low).astype(np.uint32)
        return cls(_cells(counts.cells, capped), counts.first)

    @classmethod
    def stack(cls, parts: Sequence[Self], order: Array) -> Self:
        sizes = np.concatenate([np.diff(part.first) for part in parts])
        pieces = reordered(((part.cells,) for part in parts), sizes, order)
        return cls(joined(cells for _, cells in pieces)[0], offsets(sizes[order]))

    def rows(self, span: slice) -> Self:
        first = self.first[span.start : span.stop + 1]
        return type(self)(self.cells[first[0] : first[-1]], first - first[0])

    @classmethod
    def end_to_end(cls, pieces: Pieces[Self]) -> Self:
        return cls(pieces.chained("cells"), pieces.offsets("first"))

    def get(self, rows: Array, keys: Array) -> Array:
        at = find_in_rows(self.cells, self.first, rows, _cells(keys, 0), _COUNTED.low_bits)
        return _COUNTED.low(pick(self.cells, at)).astype(np.float32)


def _cells(keys: Array, counts: Array | int) -> Array:
    return _COUNTED.with_low(_TERM.high(as_terms(keys)).astype(np.uint32), counts)
