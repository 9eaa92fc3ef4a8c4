"""Splits raw wikitext into hashed words, with or without a stemmer.

Much of what a page is about stands in its templates, tables and code. `tokens.py` covers only running
text, and costs more.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from wikimend.columnar.arrays import Array, rolled
from wikimend.columnar.hashing import POLYNOMIAL_BASE, code_points, combine, mix
from wikimend.columnar.kernels import Integers, Output, kernel, unsigned
from wikimend.columnar.ranges import offsets
from wikimend.columnar.table import Table
from wikimend.site import Site
from wikimend.wikitext.characters import Letter, folding, letter_classes

_CHUNK = 1 << 17  # characters at a time, so that the work stays in the processor's cache
_SHORTEST_STEM = 3
_ENDINGS = ord("s"), ord("e")  # in this order, so that "wishes" is "wish"
_SPACE, _GLYPH, _SYMBOL = Letter.SPACE, Letter.GLYPH, Letter.SYMBOL  # numba reads no class's attributes
_MULTIPLIER = np.uint64(0x100000001B3)
_MARKUP = re.compile(r"</?[a-z]+[^<>]*+>|&#?\w+;|['’]s\b")


class Stemmer(NamedTuple):
    """Drops a plural's ending, and keeps the first letters. Crude, but it needs no dictionary."""

    letters: int


STEM = Stemmer(letters=5)
SINGULAR = Stemmer(letters=12)  # tells "system" from "systemd", but not from "systems"


@dataclass(frozen=True)
class Words(Table):
    owner: Array  # the phrase, link or section that it belongs to
    stem: Array
    word: Array  # by `SINGULAR`


class WordSplitter:
    def __init__(self, text: str, site: Site) -> None:
        self._codes, self._folding = code_points(text), folding(site)

    def spans(self) -> tuple[Array, Array]:
        """Where words start and end. In scripts without spaces, each character is one."""
        return self._split()[:2]

    def keys(self, start: Array, end: Array, stemmer: Stemmer) -> Array:
        """A hash of each word's stem, ignoring case."""
        keys = np.empty(len(start), np.uint64)
        _hash_stems(self._codes, self._folding, start, end, stemmer.letters, keys)
        return mix(keys)

    def words(self, owner: Array, start: Array, end: Array) -> Words:
        return Words(owner, self.keys(start, end, STEM), self.keys(start, end, SINGULAR))

    def terms(self) -> tuple[Array, Array]:
        """Where each term starts, and its hash. In scripts without spaces, a term is a pair of letters."""
        start, end, sums = self._split()
        keys = mix(sums)
        glyphs = np.flatnonzero(letter_classes().take(self._codes[start], mode="clip") == _GLYPH)
        if not len(glyphs):
            return start, keys
        goes_on = np.append(end[glyphs[:-1]] == start[glyphs[1:]], False)
        paired, ends_a_run = glyphs[goes_on], glyphs[~goes_on & rolled(goes_on, 1)]
        keys[paired] = combine(keys[paired], keys[paired + 1])
        return np.delete(start, ends_a_run), np.delete(keys, ends_a_run)

    def _split(self) -> tuple[Array, Array, Array]:
        start, end, sums = (np.empty(len(self._codes), each) for each in (np.int64, np.int64, np.uint64))
        count = _find_words(self._codes, letter_classes(), self._folding, start, end, sums)
        return start[:count], end[:count], sums[:count]


@kernel
def _find_words(codes: Array, classes: Array, folded: Array, start: Output, end: Output, sums: Output) -> int:
    """With each word's letters as a polynomial."""
    count, is_open, is_glyph, total, power = 0, False, False, np.uint64(0), np.uint64(1)
    for at in range(len(codes)):
        letter = classes[codes[at]] if codes[at] < len(classes) else _GLYPH
        is_letter = (letter != _SPACE) & (letter != _SYMBOL)
        if is_open and (not is_letter or letter == _GLYPH or is_glyph):
            end[unsigned(count)], sums[unsigned(count)], is_open = at, total, False
            count += 1
        if is_letter:
            if not is_open:
                start[unsigned(count)], total, power, is_open = at, np.uint64(0), np.uint64(1), True
            total += folded[codes[at]] * power
            power *= POLYNOMIAL_BASE
        is_glyph = letter == _GLYPH
    if is_open:
        end[count], sums[count] = len(codes), total
    return count + is_open


@kernel
def _hash_stems(
    codes: Array, folded: Array, start: Integers, end: Integers, letters: int, keys: Output
) -> None:
    for row in range(len(keys)):
        first, length, key = start[row], end[row] - start[row], np.uint64(0)
        for ending in _ENDINGS:
            length -= length > _SHORTEST_STEM and folded[codes[first + length - 1]] == ending
        for place in range(letters):
            key = key * _MULTIPLIER + np.uint64(
                folded[codes[unsigned(first + place)]] if place < length else 0
            )
        keys[row] = key


def split_terms(texts: Sequence[str], site: Site) -> tuple[Array, Array]:
    """Pairs of a text's position and one of its terms, unstemmed and in reading order."""
    bounds = offsets(np.array([len(text) + 1 for text in texts], np.int64))
    cuts = [*np.flatnonzero(np.diff(bounds[:-1] // _CHUNK, prepend=-1)).tolist(), len(texts)]
    counts, terms = [np.zeros(0, np.int64)], [np.zeros(0, np.uint64)]
    for first, stop in pairwise(cuts):
        start, keys = WordSplitter(joined_text(texts[first:stop]), site).terms()
        counts.append(np.diff(np.searchsorted(start, bounds[first : stop + 1] - bounds[first])))
        terms.append(keys)
    return np.repeat(np.arange(len(texts)), np.concatenate(counts)), np.concatenate(terms)


def words_of(phrases: Sequence[str] | Array, site: Site) -> Words:
    """The stemmed words of short texts, in order, less their tags and entities."""
    lines = list(map(_line, phrases))
    splitter = WordSplitter("".join(lines), site)
    start, end = splitter.spans()
    bounds = offsets(np.fromiter(map(len, lines), np.int64, len(lines)))
    return splitter.words(np.searchsorted(bounds, start, "right") - 1, start, end)


@lru_cache(maxsize=1 << 14)
def _line(phrase: str) -> str:
    return _MARKUP.sub(" ", phrase) + "\n"


def joined_text(texts: Sequence[str] | Array) -> str:
    """Each ends in a newline, as a batch's pages do where its tokens are counted."""
    return "\n".join([*texts, ""])
