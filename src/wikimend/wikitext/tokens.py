"""Cuts many pages' running text into tokens at once, as it reads with the link brackets taken out."""

from dataclasses import dataclass, replace
from functools import cached_property, reduce
from operator import or_

import numpy as np

from wikimend.columnar.arrays import ABSENT, Array, in_chunks
from wikimend.columnar.dictionary import encoded, recoded
from wikimend.columnar.hashing import code_points, hash_bigrams, hash_ranges, hash_spans, mix
from wikimend.columnar.kernels import Output, kernel
from wikimend.columnar.ranges import covered, offsets
from wikimend.columnar.search import find
from wikimend.columnar.table import Table
from wikimend.site import Site
from wikimend.wikitext.characters import Letter, folding, letter_classes
from wikimend.wikitext.entities import decode_entities
from wikimend.wikitext.nodes import MaskType
from wikimend.wikitext.word_breaks import inside_words

_STAND_IN = 0xFDD0  # noncharacters, which no text uses: one stands for each type of masked span
_LAST_STAND_IN = _STAND_IN + max(MaskType)
_APOSTROPHE, _NEWLINE = ord("'"), ord("\n")


class Shape:
    """Words first, then what a name may hold besides, then what no name crosses. Plain, like `Letter`."""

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
    MASK = 10  # plus the MaskType


_SHAPE_BY_LETTER = np.full(Letter.SYMBOL + 1, Shape.SYMBOL, np.uint8)
_SHAPE_BY_LETTER[[Letter.LOWER, Letter.UPPER]] = Shape.LOWER, Shape.CAPITALISED
_SHAPE_BY_LETTER[[Letter.CASELESS, Letter.DIGIT]] = Shape.CASELESS, Shape.NUMBER
_SHAPE_BY_LETTER[[Letter.KATAKANA, Letter.GLYPH]] = Shape.GLYPH
_SCRIPT_BY_LETTER = np.arange(Letter.SYMBOL + 1)  # a mark takes the script of what stands before it
_SCRIPT_BY_LETTER[Letter.LOWER : Letter.DIGIT + 1] = Letter.LOWER
_JOINS = np.ones((Letter.SYMBOL + 1, Letter.SYMBOL + 1), bool)  # whether one may follow another in a token
_JOINS[[Letter.SPACE, Letter.SYMBOL], :] = _JOINS[:, [Letter.SPACE, Letter.GLYPH, Letter.SYMBOL]] = False

# numba reads no class's attributes.
_SPACE, _UPPER, _GLYPH, _MARK, _SYMBOL = Letter.SPACE, Letter.UPPER, Letter.GLYPH, Letter.MARK, Letter.SYMBOL
_MIXED_CASE, _CASELESS, _ITALIC, _BOLD = Shape.MIXED_CASE, Shape.CASELESS, Shape.ITALIC, Shape.BOLD
_NEWLINE_SHAPE, _MASK = Shape.NEWLINE, Shape.MASK


@dataclass(frozen=True)
class Tokens(Table):
    start: Array  # in the text that was cut
    end: Array
    word: Array  # a hash that ignores case
    letters: Array  # fewer than end - start where brackets stand inside it
    shape: Array
    character: Array  # without its case, if the token is just one; else 0
    spaced: Array  # whether a space stands before it
    inside_word: Array  # in a script without spaces, whether it goes on with the word before it

    @cached_property
    def is_word(self) -> Array:
        return self.shape <= Shape.GLYPH

    @cached_property
    def is_capital(self) -> Array:
        return (self.shape == Shape.CAPITALISED) | (self.shape == Shape.MIXED_CASE)

    def is_any(self, words: str) -> Array:
        """Which tokens are one of these single characters."""
        return reduce(or_, map(self.character.__eq__, map(ord, words)))

    def is_mask(self, *mask_types: MaskType) -> Array:
        return reduce(or_, [self.shape == Shape.MASK + mask_type for mask_type in mask_types])

    def phrase_keys(self, first: Array, stop: Array) -> Array:
        """A hash of each range of tokens that depends on its words alone, not on where it stands."""
        return hash_ranges(self.word, first, stop)

    def unigram_keys(self) -> Array:
        """`phrase_keys` for every token alone."""
        return recoded(mix, self.word)

    def bigram_keys(self) -> Array:
        """`phrase_keys` for every token with the next."""
        return hash_bigrams(np.asarray(self.word))

    def terms(self, at: Array) -> Array:
        """The words there. In scripts without spaces, a term is a pair of letters."""
        terms, glyphs = self.word[at], np.flatnonzero(self.shape[at] == Shape.GLYPH)
        if len(glyphs):
            terms[glyphs] = self.phrase_keys(at[glyphs], at[glyphs] + 2)
        return terms

    def head_keys(self, first: Array, stop: Array) -> Array:
        """The key of each range's first two tokens, by which phrases are looked up."""
        return self.phrase_keys(first, np.minimum(first + 2, stop))

    def count(self, flags: Array, first: Array, stop: Array) -> Array:
        """How many tokens of each range are flagged."""
        running = offsets(flags)
        return running[stop] - running[first]

    def words_in(self, first: Array, stop: Array) -> Array:
        return self._words_before[stop] - self._words_before[first]

    def capitals_in(self, first: Array, stop: Array) -> Array:
        return self._capitals_before[stop] - self._capitals_before[first]

    @cached_property
    def _words_before(self) -> Array:
        return offsets(self.is_word)

    @cached_property
    def _capitals_before(self) -> Array:
        return offsets(self.is_capital)


def tokenise(text: str, site: Site, masks: Array | None = None, unseen: Array | None = None) -> Tokens:
    """`masks` (rows of start, end, mask_type) become one token each; `unseen` (start, end) is passed over."""
    if masks is None:
        return _cut(code_points(text), site)
    position, codes = _reading(text, masks, np.empty((0, 2), int) if unseen is None else unseen)
    tokens = _cut(codes, site)
    ends = position.take(tokens.end - 1) + 1
    token = find(ends, masks[:, 0] + 1)  # each mask is read as its first character
    ends[token[token != ABSENT]] = masks[token != ABSENT, 1]
    starts = position.take(tokens.start)
    return replace(
        tokens, start=starts.astype(np.int32), end=ends.astype(np.int32), word=encoded(tokens.word)
    )


def phrase_spans(phrases: list[str], site: Site) -> tuple[Tokens, Array, Array]:
    """The tokens of some one-line phrases, with each phrase's first token and the one past its last."""
    tokens = tokenise("\n".join([*(phrase.replace("\n", " ") for phrase in phrases), ""]), site)
    stops = np.flatnonzero(tokens.shape == Shape.NEWLINE)
    return tokens, np.concatenate([[0], stops + 1])[:-1], stops


def phrase_keys(phrases: list[str], site: Site) -> Array:
    spans = (phrase_spans(own, site) for own in in_chunks(phrases))
    return np.concatenate([tokens.phrase_keys(first, stop) for tokens, first, stop in spans])


def _reading(text: str, masks: Array, unseen: Array) -> tuple[Array, Array]:
    """The code points that a reader meets, and where each stands in the text."""
    codes = code_points(text)
    starts, ends = np.append(masks[:, 0] + 1, unseen[:, 0]), np.append(masks[:, 1], unseen[:, 1])
    position = np.flatnonzero(~covered(starts, ends, len(codes)))
    stand_ins = _STAND_IN + masks[:, 2]
    for row in np.flatnonzero(codes[masks[:, 0]] == ord("&")).tolist():  # `caf&eacute;` is one word
        if len(character := decode_entities(text[masks[row, 0] : masks[row, 1]])) == 1 and character != "\n":
            stand_ins[row] = ord(character)
    seen, at = codes.take(position), find(position, masks[:, 0])
    seen[at[at != ABSENT]] = stand_ins[at != ABSENT]
    return position, seen


def _cut(codes: Array, site: Site) -> Tokens:
    start, end = np.empty((2, len(codes)), np.int32)
    shape, spaced, folded = np.empty(len(codes), np.uint8), np.empty(len(codes), bool), np.empty_like(codes)
    count = _find_tokens(codes, letter_classes(), folding(site), folded, start, end, shape, spaced)
    start, end = start[:count].copy(), end[:count].copy()
    lengths = end - start
    return Tokens(
        start=start,
        end=end,
        word=hash_spans(folded, start, end),
        letters=np.minimum(lengths, 255).astype(np.uint8),
        shape=shape[:count].copy(),
        character=(np.minimum(folded.take(start), 0xFFFF) * (lengths == 1)).astype(np.uint16),
        spaced=spaced[:count].copy(),
        inside_word=inside_words(codes, start),
    )


@kernel
def _find_tokens(
    codes: Array,
    classes: Array,
    folds: Array,
    folded: Output,
    start: Output,
    end: Output,
    shape: Output,
    spaced: Output,
) -> int:
    count, last_code, last_letter, last_script = 0, 0, _SYMBOL, _MARK
    for at in range(len(codes)):
        code = codes[at]
        folded[at], letter = folds[code], classes[code] if code < len(classes) else _GLYPH
        script = last_script if letter == _MARK else _SCRIPT_BY_LETTER[letter]
        if code == last_code == _APOSTROPHE:
            end[count - 1], shape[count - 1] = at + 1, _ITALIC if at == start[count - 1] + 1 else _BOLD
        elif script == last_script and _JOINS[last_letter, letter]:
            end[count - 1] = at + 1
            if letter == _UPPER and shape[count - 1] <= _CASELESS:
                shape[count - 1] = _MIXED_CASE
        elif letter != _SPACE:
            start[count], end[count], spaced[count] = at, at + 1, last_letter == _SPACE
            is_mask = _STAND_IN < code <= _LAST_STAND_IN
            shape[count] = code - _STAND_IN + _MASK if is_mask else _SHAPE_BY_LETTER[letter]
            shape[count] = _NEWLINE_SHAPE if code == _NEWLINE else shape[count]
            count += 1
        last_code, last_letter, last_script = code, letter, script
    return count
