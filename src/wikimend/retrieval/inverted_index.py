"""A search over a term matrix, at a cost that does not grow with the number of documents."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np

from wikimend.columnar.arrays import ABSENT, Array, run_starts
from wikimend.columnar.bits import first_of_pair, pair_keys, second_of_pair
from wikimend.columnar.external_sort import Columns, by_key, in_order, joined, merged_runs
from wikimend.columnar.groups import Groups
from wikimend.columnar.key_ranges import Pieces, Ragged, Sorted
from wikimend.columnar.packing import Packing
from wikimend.columnar.ranges import expand, offsets
from wikimend.columnar.search import lookup, search
from wikimend.columnar.sorting import order_of
from wikimend.columnar.table import Bundle
from wikimend.columnar.top_k import heaviest_of_each
from wikimend.retrieval.frequencies import find_terms
from wikimend.retrieval.term_matrix import ROW_BITS, TermMatrix
from wikimend.utils.lazy_imports import sparse

_POSTING = Packing(ROW_BITS)  # a term and a document


class Matches(NamedTuple):
    """How well each query matches each document that it reaches, in the order of the queries."""

    query: Array
    document: Array
    score: Array

    def best(self, most: int) -> tuple[Array, Array]:
        """Pairs of a query's row and one of the documents that match it best."""
        first = self.query.searchsorted(np.arange(self.query.max(initial=0) + 2))
        kept = heaviest_of_each(first, self.score, most)
        return self.query[kept], self.document[kept].astype(np.int64)

    def scores(self, queries: Array, documents: Array) -> Array:
        return lookup(pair_keys(self.query, self.document), self.score, pair_keys(queries, documents))

    def plus(self, other: "Matches") -> "Matches":
        query, document, score = map(np.concatenate, zip(self, other, strict=True))
        pairs = Groups(pair_keys(query, document))
        return Matches(
            first_of_pair(pairs.keys), second_of_pair(pairs.keys), pairs.sum(score).astype(np.float32)
        )


@dataclass(frozen=True)
class InvertedIndex(Sorted, Ragged, Bundle):
    """For each term, the few documents in which it weighs most. That bounds the cost of a query."""

    terms: Array  # sorted
    first: Array
    document: Array
    weight: Array
    most: int  # documents for a term

    @classmethod
    def of(cls, matrix: TermMatrix, most: int) -> Self:
        return cls.gather(postings(matrix, np.arange(len(matrix))), most)

    @classmethod
    def gather(cls, entries: Iterable[Columns], most: int) -> Self:
        """From `postings`."""
        pieces = by_key(entries, ROW_BITS)
        terms, sizes, document, weight = joined(
            _best_documents(cells, weight, most) for cells, weight in pieces
        )
        return cls(terms, offsets(sizes), document, weight, most)

    @classmethod
    def merge(cls, parts: Iterable[Self]) -> Self:
        listed = list(parts)
        entries = (
            (_POSTING.pack(np.repeat(each.terms, np.diff(each.first)), each.document), each.weight)
            for each in listed
        )
        return cls.gather(entries, listed[0].most)

    @property
    def sort_keys(self) -> Array:
        return self.terms

    def rows(self, span: slice) -> Self:
        first = self.first[span.start : span.stop + 1]
        own = slice(first[0], first[-1])
        return type(self)(self.terms[span], first - first[0], self.document[own], self.weight[own], self.most)

    @classmethod
    def end_to_end(cls, pieces: Pieces[Self]) -> Self:
        terms, document, weight = map(pieces.chained, ("terms", "document", "weight"))
        return cls(terms, pieces.offsets("first"), document, weight, pieces.first.most)

    def flat(self) -> Self:
        """The same documents, all with one weight."""
        return replace(self, weight=np.broadcast_to(np.float32(1), len(self.weight)))

    def match(self, queries: TermMatrix) -> Matches:
        """Only the postings of the queries' terms are multiplied."""
        asked = Groups(queries.term)
        at = find_terms(self.terms, asked.keys)
        start = self.first[at]
        stop = np.where(at == ABSENT, start, self.first[at + 1])
        _, entries = expand(start, stop)
        documents, columns = _numbered(self.document.take(entries))
        reached = (self.weight[entries], columns, offsets(stop - start).astype(np.int32))
        asking = (queries.weight, asked.of_row.astype(np.int32), queries.first.astype(np.int32))
        products = sparse.csr_array(asking, (len(queries), len(at))) @ sparse.csr_array(
            reached, (len(at), len(documents))
        )
        query = np.repeat(np.arange(len(queries)), np.diff(products.indptr))
        return Matches(query, documents.take(products.indices), products.data)

    def search(self, queries: TermMatrix, most: int) -> tuple[Array, Array]:
        return self.match(queries).best(most)


@dataclass(frozen=True)
class UniqueTerms(Sorted, Bundle):
    """An index of unweighted terms that stand in one document each. It takes a third of the room."""

    cells: Array  # sorted

    @classmethod
    def gather(cls, entries: Iterable[Columns]) -> Self:
        return cls(in_order(cells for cells, _ in entries))

    @classmethod
    def merge(cls, parts: Iterable[Self]) -> Self:
        return cls(merged_runs(part.cells for part in parts))

    @property
    def sort_keys(self) -> Array:
        return self.cells

    def match(self, queries: TermMatrix) -> Matches:
        """A pair comes once for each term, until `plus` adds them up."""
        at = search(self.cells, _POSTING.pack(queries.term, 0))
        asked = np.flatnonzero(at < len(self.cells))
        asked = asked[_POSTING.high(self.cells[at[asked]]) == queries.term[asked]]
        return Matches(queries.row[asked], _POSTING.low(self.cells[at[asked]]), queries.weight[asked])


def postings(matrix: TermMatrix, documents: Array, boost: Array | None = None) -> Iterator[Columns]:
    """The entries under their rows' numbers in `documents`. A row's `boost` multiplies its weights."""
    for row, term, weight in matrix.in_pieces():
        yield (
            _POSTING.pack(term, documents[row]),
            (weight if boost is None else (weight * boost[row]).astype(np.float32)),
        )


def _numbered(documents: Array) -> tuple[Array, Array]:
    """Columns for these documents, no more than there are entries, since scipy clears an array that wide."""
    if (width := documents.max(initial=0) + 1) <= len(documents):
        return np.arange(width, dtype=np.int32), documents
    reached = Groups(documents)
    return reached.keys, reached.of_row.astype(np.int32)


def _best_documents(cells: Array, weight: Array, most: int) -> Columns:
    """The terms, how many documents each keeps, and those documents with their weights."""
    order = order_of(cells)
    terms = _POSTING.high(cells[order])
    first = np.append(np.flatnonzero(run_starts(terms)), len(terms))
    kept = order[heaviest_of_each(first, weight[order], most)]
    sizes = np.minimum(np.diff(first), most).astype(np.int32)
    return terms[first[:-1]], sizes, _POSTING.low(cells[kept]).astype(np.int32), weight[kept]
