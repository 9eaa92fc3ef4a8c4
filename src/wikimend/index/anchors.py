"""The anchor dictionary: every phrase that may name an article, and where such phrases stand in a text."""

from dataclasses import dataclass
from enum import IntFlag

import numpy as np

from wikimend.columnar.arrays import ABSENT, Array, pick
from wikimend.columnar.bits import first_of_pair, pair_keys, second_of_pair, set_bits
from wikimend.columnar.dictionary import encoded, for_each_distinct
from wikimend.columnar.hashing import combine
from wikimend.columnar.keyed_table import KeyedTable
from wikimend.columnar.ranges import expand
from wikimend.columnar.search import find, passing_filter, search
from wikimend.columnar.sorting import distinct
from wikimend.columnar.table import Bundle, Table
from wikimend.index.stems import Stems
from wikimend.learning.out_of_fold import OutOfFoldCounts
from wikimend.wikitext.tokens import Shape, Tokens


class AnchorOrigin(IntFlag):
    """Why a phrase is in the dictionary, besides being some link's anchor."""

    TITLE = 1
    REDIRECT = 2
    SHORTENED = 4  # a title or redirect less its qualifier, its parent page or its punctuation
    INFLECTED = 8  # the stems of one of those


@dataclass(frozen=True)
class Senses(KeyedTable):
    """A row for each phrase and article that it may name, in phrase order.

    A phrase is there twice: by its words, and by their stems.
    """

    phrase: Array
    target: Array
    origin: Array
    title: Array  # the row in `Titles` that it comes from, or ABSENT
    capitals: Array  # how many words after the first are capitalised in that title
    head: Array
    length: Array
    section: Array  # the one that editors usually link to with these words, or ""
    is_closed: Array  # it comes from a redirect that opts out, or whose section is gone


@dataclass(frozen=True)
class Mentions(Table):
    """Ranges of tokens that are a known phrase, in text order. They may overlap."""

    first: Array
    stop: Array
    phrase: Array  # the words as written, which may be known only by their stems
    stems: Array


@dataclass(frozen=True)
class AnchorDictionary(Bundle):
    senses: Senses
    # By `sense_keys`: pages that link it in prose; that link it anywhere.
    uses: OutOfFoldCounts
    heads: Array
    lengths_by_head: Array  # `bit_sets` of the lengths of the phrases that have this head
    head_filter: Array  # of those
    stems: Stems

    def mentions(self, tokens: Tokens) -> Mentions:
        stemmed = self.stems.of(tokens)
        found = [self._known_ranges(each) for each in ((tokens, stemmed) if self.stems else (tokens,))]
        ranges = distinct(np.concatenate(found))
        first, stop = first_of_pair(ranges), second_of_pair(ranges)
        keys = (encoded(each.phrase_keys(first, stop)) for each in (tokens, stemmed))
        return Mentions(first.astype(np.int32), stop.astype(np.int32), *keys)

    def _known_ranges(self, tokens: Tokens) -> Array:
        """As `pair_keys`."""
        may_open = tokens.shape <= Shape.SYMBOL  # never the last token, which is a newline
        singles = np.flatnonzero(may_open & for_each_distinct(self._is_known, tokens.unigram_keys()))
        pairs = passing_filter(self.head_filter, heads := tokens.bigram_keys())
        at, length = set_bits(pick(self.lengths_by_head, find(self.heads, heads.take(pairs))))
        first, stop = pairs[at], np.minimum(pairs[at] + length, len(tokens))
        kept = (tokens.count(~may_open, first, stop) == 0) & self._is_known(tokens.phrase_keys(first, stop))
        return np.append(pair_keys(singles, singles + 1), pair_keys(first, stop).compress(kept))

    def _is_known(self, phrases: Array) -> Array:
        return find(self.senses.phrase, phrases) != ABSENT

    def senses_of(self, phrases: Array) -> tuple[Array, Array]:
        """Pairs of a position among the phrases and a row of `senses`."""
        known = self.senses.phrase
        return expand(search(known, phrases), search(known, phrases + 1))


def sense_keys(phrases: Array, targets: Array) -> Array:
    return combine(phrases, targets)
