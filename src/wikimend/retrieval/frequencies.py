"""Document frequencies, and the term weights that follow from them."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from wikimend.columnar.arrays import Array, pick
from wikimend.columnar.external_sort import summed
from wikimend.columnar.key_ranges import Sorted
from wikimend.columnar.search import find
from wikimend.columnar.table import Bundle


def idf(frequency: Array | int, documents: int) -> Array:
    """The inverse document frequency. It is never 0, and an unknown term weighs as the rarest do."""
    return np.log((max(documents, 1) + 1) / np.maximum(frequency, 1))


def tf_idf(count: Array, frequency: Array, documents: int) -> Array:
    """With sublinear term frequency: ten uses of a word do not say ten times as much as one."""
    return (1 + np.log(count)) * idf(frequency, documents)


@dataclass(frozen=True)
class DocumentFrequencies(Sorted, Bundle):
    """In how many documents each term stands."""

    terms: Array  # sorted hashes
    counts: Array
    documents: int

    @classmethod
    def count(cls, terms: Array, documents: int) -> Self:
        """From each document's distinct terms."""
        return cls(*np.unique(terms, return_counts=True), documents)

    @classmethod
    def merge(cls, parts: Iterable[Self]) -> Self:
        listed = list(parts)
        terms, counts = summed((part.terms, part.counts) for part in listed)
        return cls(terms, counts, sum(part.documents for part in listed))

    @property
    def sort_keys(self) -> Array:
        return self.terms

    def frequency(self, terms: Array) -> Array:
        return pick(self.counts, find_terms(self.terms, terms))

    def idf(self, terms: Array) -> Array:
        return idf(self.frequency(terms), self.documents)

    def above(self, frequency: int) -> Self:
        """Without the terms in so many documents or fewer, which then count as in none."""
        common = np.flatnonzero(self.counts > frequency)
        return replace(self, terms=self.terms[common], counts=self.counts[common])


def find_terms(known: Array, terms: Array) -> Array:
    return find(known.view(np.uint64), terms.view(np.uint64))  # as the hashes that they are
