"""Runs of words in a stream of hashed words: known phrases, and shingles."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self

import numpy as np

from wikimend.columnar.arrays import ABSENT, Array, in_chunks
from wikimend.columnar.external_sort import Columns, by_key, joined
from wikimend.columnar.groups import Groups
from wikimend.columnar.hashing import mix
from wikimend.columnar.packing import Packing
from wikimend.columnar.ranges import places
from wikimend.columnar.search import find, hash_filter, passing_filter
from wikimend.columnar.table import Bundle
from wikimend.retrieval.term_matrix import TermMatrix

LONGEST_PHRASE = 8  # words
_STEP = np.uint64(31)  # of the rolling hash
_SHINGLE = Packing(40)  # the high part, which a term matrix does not keep, decides whether it is drawn


@dataclass(frozen=True)
class PhraseDictionary(Bundle):
    phrases: Array  # sorted
    keys: Array
    may_begin: Array  # a filter of the first words, first two words and so on; it spares most searches

    @classmethod
    def of(cls, chunks: Iterable[tuple[Array, Array, Array]]) -> Self:
        """Each chunk has its phrases' words in order, after their rows, and then a key for each phrase."""
        phrases, keys, beginnings = joined(_hashed(*chunk) for chunk in chunks)
        pieces = by_key(zip(in_chunks(phrases), in_chunks(keys), strict=True))
        phrases, keys = joined(_first_of_each(*piece) for piece in pieces)
        return cls(phrases, keys, hash_filter(beginnings))

    def count(self, document: Array, word: Array, size: int) -> TermMatrix:
        """How often each document has each phrase, by the phrase's key."""
        first, phrase, documents, keys = np.arange(len(word)), word, [], []
        for length in range(1, LONGEST_PHRASE + 1):
            begun = passing_filter(self.may_begin, phrase)
            first, phrase = first.take(begun), phrase.take(begun)
            known = find(self.phrases, phrase)
            whole = np.flatnonzero(known != ABSENT)
            documents.append(document.take(first.take(whole)))
            keys.append(self.keys.take(known.take(whole)))
            first = first[: np.searchsorted(first, len(word) - length)]
            on = np.flatnonzero(document.take(first + length) == document.take(first))
            first, phrase = first.take(on), phrase.take(on) * _STEP + word.take(first.take(on) + length)
        return TermMatrix.count(np.concatenate(documents), np.concatenate(keys), size)


def _first_of_each(phrases: Array, keys: Array) -> Columns:
    once = Groups(phrases)
    return once.keys, keys[once.first]


def _hashed(row: Array, word: Array, keys: Array) -> Columns:
    lengths = np.bincount(row, minlength=len(keys))
    phrases, beginnings = np.zeros(len(keys), np.uint64), []
    for place in range(LONGEST_PHRASE):
        at = np.flatnonzero(places(lengths) == place)
        phrases[row[at]] = phrases[row[at]] * _STEP + word[at]
        beginnings.append(phrases[row[at]])
    listed = (lengths > 0) & (lengths <= LONGEST_PHRASE)
    return phrases[listed], keys[listed], np.concatenate(beginnings)


def count_shingles(document: Array, word: Array, size: int, length: int, one_in: int) -> TermMatrix:
    """A sample of the runs of so many words. It is drawn by their hashes, so all documents keep the same."""
    count = max(len(word) - length + 1, 0)
    keys = np.zeros(count, np.uint64)
    for place in range(length):
        keys *= _STEP
        keys += word[place : place + count]
    keys = mix(keys)
    draw = _SHINGLE.high(keys)
    is_drawn = draw // one_in * one_in == draw  # numpy's % is ten times slower
    kept = np.flatnonzero(is_drawn & (document[:count] == document[length - 1 :]))
    return TermMatrix.count(document.take(kept), keys.take(kept), size)
