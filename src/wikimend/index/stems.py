"""The stem of each form that a word of a name may take, so that a phrase is found however it inflects."""

from dataclasses import dataclass, replace

import numpy as np

from wikimend.columnar.arrays import ABSENT, Array, pick
from wikimend.columnar.dictionary import recoded
from wikimend.columnar.hashing import mix
from wikimend.columnar.search import find, passing_filter
from wikimend.columnar.table import Bundle
from wikimend.wikitext.tokens import Tokens


@dataclass(frozen=True)
class Stems(Bundle):
    forms: Array  # sorted, and hashed as `Tokens.word` is
    stems: Array
    prefix_letters: Array
    form_filter: Array
    links_prefixes: bool  # whether editors mostly put a word's prefix inside its link

    def __bool__(self) -> bool:
        return len(self.forms) > 0

    def of(self, tokens: Tokens) -> Tokens:
        """The tokens with stems for words. No key of these equals a key of words as written."""
        return replace(tokens, word=recoded(self.of_words, tokens.word))

    def of_words(self, words: Array) -> Array:
        stems, at = words.copy(), passing_filter(self.form_filter, words)
        rows = find(self.forms, words[at])
        stems[at[rows != ABSENT]] = self.stems[rows[rows != ABSENT]]
        return mix(stems)

    def prefix_lengths(self, tokens: Tokens, at: Array) -> Array:
        return pick(self.prefix_letters, find(self.forms, tokens.word[at]))

    def left_outside(self, tokens: Tokens, first: Array) -> Array:
        """How many letters of each of these words stand before a link that starts there."""
        is_plain = tokens.letters[first] == tokens.end[first] - tokens.start[first]  # it holds no entity
        return np.where(is_plain & (not self.links_prefixes), self.prefix_lengths(tokens, first), 0)
