"""The anchor dictionary: every phrase that may name an article, and where such phrases stand in a text."""

from dataclasses import dataclass
from enum import IntFlag

import numpy as np

from wikimend.columnar.arrays import ABSENT, Array, pick
from wikimend.columnar.bits import first_of_pair, pair_keys, second_of_pair, set_bits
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
    head_filter: Array  # of every phrase's head
    stems: Stems

    def mentions(self, tokens: Tokens) -> Mentions:
        stemmed = self.stems.of(tokens)
        found = [self._known_ranges(each) for each in ((tokens, stemmed) if self.stems else (tokens,))]
        ranges = distinct(np.concatenate(found))
        first, stop = first_of_pair(ranges), second_of_pair(ranges)
        return Mentions(first, stop, tokens.phrase_keys(first, stop), stemmed.phrase_keys(first, stop))

    def _known_ranges(self, tokens: Tokens) -> Array:
        """As `pair_keys`."""
        may_open = tokens.shape <= Shape.SYMBOL  # never the last token, which is a newline
        singles, heads = passing_filter(self.head_filter, tokens.keys_from_each(1)), tokens.keys_from_each(2)
        singles, pairs = (
            at.compress(may_open.take(at)) for at in (singles, passing_filter(self.head_filter, heads))
        )
        at, length = set_bits(pick(self.lengths_by_head, find(self.heads, heads.take(pairs))))
        first = np.concatenate([singles, pairs[at]])
        stop = np.minimum(np.concatenate([singles + 1, pairs[at] + length]), len(tokens))
        is_unbroken = tokens.count(~may_open, first, stop) == 0
        is_known = find(self.senses.phrase, tokens.phrase_keys(first, stop)) != ABSENT
        return pair_keys(first, stop).compress(is_unbroken & is_known)

    def senses_of(self, phrases: Array) -> tuple[Array, Array]:
        """Pairs of a position among the phrases and a row of `senses`."""
        known = self.senses.phrase
        return expand(search(known, phrases), search(known, phrases + 1))


def sense_keys(phrases: Array, targets: Array) -> Array:
    return combine(phrases, targets)
