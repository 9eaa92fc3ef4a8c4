"""Cuts many pages' running text into tokens at once, as it reads with the link brackets taken out."""

from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property

import numpy as np

from wikimend.arrays import (
    ABSENT,
    Array,
    code_points,
    covered,
    find,
    hash_runs,
    hash_strings,
    mix,
    offsets,
    run_starts,
)
from wikimend.site import Site
from wikimend.tables import Table
from wikimend.wikitext.characters import LAST_LISTED, Letter, folding, letter_classes
from wikimend.wikitext.entities import decode_entities
from wikimend.wikitext.nodes import MaskKind

_STAND_IN = 0xFDD0  # noncharacters, which no text uses: one stands for each kind of masked span
_BASE = 0x2545F4914F6CDD1D  # odd, so that it has an inverse modulo 2**64
_APOSTROPHE, _NEWLINE = ord("'"), ord("\n")


class Shape(IntEnum):
    """Words first, then what a name may hold besides, then what no name crosses."""

    LOWER = 0
    CAPITALISED = 1
    MIXED_CASE = 2  # NASA, iPod
    CASELESS = 3
    NUMBER = 4
    GLYPH = 5
    SYMBOL = 6
    ITALIC = 7
    BOLD = 8
    NEWLINE = 9
    MASK = 10  # plus the MaskKind


@dataclass(frozen=True)
class Tokens(Table):
    start: Array  # in the text that was cut
    end: Array
    word: Array  # a hash that ignores case
    letters: Array  # fewer than end - start where brackets stand inside it
    shape: Array
    spaced: Array  # whether a space stands before it

    @cached_property
    def is_word(self) -> Array:
        return self.shape <= Shape.GLYPH

    @cached_property
    def is_capital(self) -> Array:
        return (self.shape == Shape.CAPITALISED) | (self.shape == Shape.MIXED_CASE)

    def is_any(self, words: str) -> Array:
        """Which tokens are one of these single characters."""
        flags = np.zeros(len(self), bool)
        at, singles = self._single_characters
        flags[at[np.isin(singles, hash_strings(list(words)))]] = True
        return flags

    def is_mask(self, *kinds: MaskKind) -> Array:
        return np.isin(self.shape, [Shape.MASK + kind for kind in kinds])

    def phrase_keys(self, first: Array, stop: Array) -> Array:
        """A hash of each range of tokens that depends on its words alone, not on where it stands."""
        sums, inverse_powers = self._rolling_hash
        return mix((sums[stop] - sums[first]) * inverse_powers[first])

    def head_keys(self, first: Array, stop: Array) -> Array:
        """The key of each range's first two tokens, by which phrases are looked up."""
        return self.phrase_keys(first, np.minimum(first + 2, stop))

    def count(self, flags: Array, first: Array, stop: Array) -> Array:
        """How many tokens of each range are flagged."""
        running = offsets(flags)
        return running[stop] - running[first]

    @cached_property
    def _single_characters(self) -> tuple[Array, Array]:
        at = np.flatnonzero(self.letters == 1)
        return at, self.word[at]

    @cached_property
    def _rolling_hash(self) -> tuple[Array, Array]:
        powers = np.cumprod(np.full(len(self), _BASE, np.uint64))
        inverse_powers = np.cumprod(np.full(len(self) + 1, pow(_BASE, -1, 2**64), np.uint64))
        return np.concatenate([np.zeros(1, np.uint64), np.cumsum(self.word * powers)]), inverse_powers


def tokenise(text: str, site: Site, masks: Array | None = None, unseen: Array | None = None) -> Tokens:
    """`masks` (rows of start, end, kind) become one token each; `unseen` (start, end) is passed over."""
    masks = np.empty((0, 3), int) if masks is None else masks
    unseen = np.empty((0, 2), int) if unseen is None else unseen
    position, codes = _reading(text, masks, unseen)
    letters = _letters(codes)
    starts = _token_starts(codes, letters)
    inked = letters != Letter.SPACE
    first = np.flatnonzero(starts & inked)
    lengths = np.diff(np.flatnonzero(starts[inked]), append=inked.sum())
    ends = position[first + lengths - 1] + 1
    mask = find(masks[:, 0], ends - 1)
    ends[mask != ABSENT] = masks[mask[mask != ABSENT], 1]
    return Tokens(
        start=position[first].astype(np.int32),
        end=ends.astype(np.int32),
        word=hash_runs(folding(site)[codes[inked]], lengths),
        letters=np.minimum(lengths, 255).astype(np.uint8),
        shape=_shapes(codes, letters, first, lengths),
        spaced=~inked[first - 1] & (first > 0),
    )


def phrase_spans(phrases: list[str], site: Site) -> tuple[Tokens, Array, Array]:
    """The tokens of some one-line phrases, with each phrase's first token and the one past its last."""
    tokens = tokenise("".join(phrase.replace("\n", " ") + "\n" for phrase in phrases), site)
    stops = np.flatnonzero(tokens.shape == Shape.NEWLINE)
    return tokens, np.concatenate([[0], stops + 1])[:-1], stops


def phrase_keys(phrases: list[str], site: Site) -> Array:
    tokens, first, stop = phrase_spans(phrases, site)
    return tokens.phrase_keys(first, stop)


def _reading(text: str, masks: Array, unseen: Array) -> tuple[Array, Array]:
    """The code points that a reader meets, and where each stands in the text."""
    codes = code_points(text).copy()
    entities = masks[codes[masks[:, 0]] == ord("&"), :2]
    codes[masks[:, 0]] = _STAND_IN + masks[:, 2]
    for start, end in entities.tolist():  # `caf&eacute;` is one word, and `&nbsp;` a space
        if len(character := decode_entities(text[start:end])) == 1 and character != "\n":
            codes[start] = ord(character)
    starts, ends = np.append(masks[:, 0] + 1, unseen[:, 0]), np.append(masks[:, 1], unseen[:, 1])
    position = np.flatnonzero(~covered(starts, ends, len(codes)))
    return position, codes[position]


def _letters(codes: Array) -> Array:
    return letter_classes()[np.minimum(codes, LAST_LISTED)]


def _token_starts(codes: Array, letters: Array) -> Array:
    is_mark = letters == Letter.MARK
    script = np.where((letters >= Letter.LOWER) & (letters <= Letter.DIGIT), Letter.LOWER, letters)
    marks = np.flatnonzero(is_mark)
    opens_run = run_starts(marks - np.arange(len(marks)))
    script[marks] = script[np.maximum.accumulate(np.maximum(marks - 1, 0) * opens_run)]
    stands_alone = (letters == Letter.GLYPH) | (letters == Letter.SYMBOL)
    starts = run_starts(script) | stands_alone
    starts[1:] &= (codes[1:] != _APOSTROPHE) | (codes[:-1] != _APOSTROPHE)
    starts[1:] |= is_mark[1:] & ((letters[:-1] == Letter.SPACE) | (letters[:-1] == Letter.SYMBOL))
    return starts


def _shapes(codes: Array, letters: Array, first: Array, lengths: Array) -> Array:
    code, letter = codes[first].astype(np.int64), letters[first]
    capitals = offsets(letters == Letter.UPPER)
    rules = (
        ((code > _STAND_IN) & (code <= _STAND_IN + max(MaskKind)), Shape.MASK + code - _STAND_IN),
        (code == _NEWLINE, Shape.NEWLINE),
        ((code == _APOSTROPHE) & (lengths > 1), np.where(lengths == 2, Shape.ITALIC, Shape.BOLD)),
        (letter >= Letter.MARK, Shape.SYMBOL),
        (letter >= Letter.KATAKANA, Shape.GLYPH),
        (letter == Letter.DIGIT, Shape.NUMBER),
        (capitals[first + lengths] > capitals[first + 1], Shape.MIXED_CASE),
        (letter == Letter.UPPER, Shape.CAPITALISED),
        (letter == Letter.CASELESS, Shape.CASELESS),
    )
    return np.select([test for test, _ in rules], [shape for _, shape in rules], Shape.LOWER).astype(np.uint8)
