"""The anchor dictionary: every phrase that may name an article, and where such phrases stand in a text."""

from dataclasses import dataclass
from enum import IntFlag

import numpy as np

from wikimend.arrays import (
    ABSENT,
    Array,
    combine,
    expand,
    find,
    passing,
    pick,
    set_bits,
)
from wikimend.learning.tally import Tally
from wikimend.tables import Bundle, Table
from wikimend.wikitext.tokens import Shape, Tokens


class Origin(IntFlag):
    """Why a phrase is taken for a name, besides being some link's label."""

    TITLE = 1
    REDIRECT = 2
    SHORTENED = 4  # a title or redirect less its qualifier, its parent page or its punctuation
    INFLECTED = 8  # one of those with another ending


@dataclass(frozen=True)
class Senses(Table):
    """A row for each phrase and article that it may name, in phrase order."""

    phrase: Array
    target: Array
    origin: Array
    title: Array  # the row in `Titles` that it comes from, or ABSENT
    capitals: Array  # how many words after the first are capitalised in that title
    head: Array
    length: Array
    section: Array  # the one that editors usually link to with these words, or ""


@dataclass(frozen=True)
class Mentions(Table):
    """Ranges of tokens that are a known phrase, in text order. They may overlap."""

    first: Array
    stop: Array
    phrase: Array


@dataclass(frozen=True)
class Names(Bundle):
    senses: Senses
    # By `sense_keys`: pages that link it in prose; that link it anywhere.
    uses: Tally
    heads: Array
    lengths_by_head: Array  # bit n is set if a phrase of n tokens has this head
    sieve: Array  # of every phrase's head

    def mentions(self, tokens: Tokens) -> Mentions:
        starts = np.flatnonzero(tokens.shape <= Shape.SYMBOL)  # never the last token, which is a newline
        singles = starts[passing(self.sieve, tokens.phrase_keys(starts, starts + 1))]
        pairs = starts[passing(self.sieve, tokens.phrase_keys(starts, starts + 2))]
        at, length = set_bits(
            pick(self.lengths_by_head, find(self.heads, tokens.phrase_keys(pairs, pairs + 2)))
        )
        first = np.concatenate([singles, pairs[at]])
        stop = np.minimum(np.concatenate([singles + 1, pairs[at] + length]), len(tokens))
        found = Mentions(first, stop, tokens.phrase_keys(first, stop))
        found = found.take(np.flatnonzero(find(self.senses.phrase, found.phrase) != ABSENT))
        found = found.take(tokens.count(tokens.shape > Shape.SYMBOL, found.first, found.stop) == 0)
        return found.take(np.lexsort((found.stop, found.first)))

    def senses_of(self, phrases: Array) -> tuple[Array, Array]:
        """Pairs of a position among the phrases and a row of `senses`."""
        known = self.senses.phrase
        return expand(np.searchsorted(known, phrases), np.searchsorted(known, phrases, "right"))


def sense_keys(phrases: Array, targets: Array) -> Array:
    return combine(phrases, targets)
