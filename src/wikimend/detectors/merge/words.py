"""Hashes the words of whole wikitext. The index's tokens cover only running text, and cost more."""

from collections.abc import Sequence
from functools import cache
from itertools import pairwise

import numpy as np

from wikimend.arrays import Array, code_points, combine, mix, offsets
from wikimend.site import Site
from wikimend.wikitext.characters import Letter, folding, letter_classes

_CHUNK = 1 << 17  # characters at a time, so that the work stays in the processor's cache
_BASE = 0x2545F4914F6CDD1D  # odd, so that it has an inverse modulo 2**64


def words_of(texts: Sequence[str], site: Site) -> tuple[Array, Array]:
    """Pairs of a text's position and a word, in reading order.

    In scripts without spaces, a word is a pair of letters.
    """
    bounds = offsets(np.array([len(text) + 1 for text in texts], np.int64))
    cuts = [*np.flatnonzero(np.diff(bounds[:-1] // _CHUNK, prepend=-1)).tolist(), len(texts)]
    counts, words = [np.zeros(0, np.int64)], [np.zeros(0, np.uint64)]
    for first, stop in pairwise(cuts):
        starts, hashes = _words("\n".join(["", *texts[first:stop], ""]), site)
        counts.append(np.diff(np.searchsorted(starts - 1, bounds[first : stop + 1] - bounds[first])))
        words.append(hashes)
    return np.repeat(np.arange(len(texts)), np.concatenate(counts)), np.concatenate(words)


def _words(text: str, site: Site) -> tuple[Array, Array]:
    """The text starts and ends with no letter."""
    codes = code_points(text)
    letters = letter_classes().take(codes, mode="clip")
    is_glyph = letters == np.uint8(Letter.GLYPH)
    is_letter = (letters != np.uint8(Letter.SPACE)) & (letters != np.uint8(Letter.SYMBOL))
    joined = is_letter & ~is_glyph
    continues = joined[1:] & joined[:-1]
    starts = np.flatnonzero(is_letter[1:] & ~continues) + 1
    stops = np.flatnonzero(is_letter[:-1] & ~continues) + 1
    powers, inverse_powers = _powers(len(codes).bit_length())
    sums = np.cumsum(folding(site).take(codes) * powers[: len(codes)])
    hashes = mix((sums[stops - 1] - sums[starts - 1]) * inverse_powers[starts])
    paired = np.flatnonzero(is_glyph[starts] & is_glyph[stops])
    hashes[paired] = combine(hashes[paired], hashes[paired + 1])
    ends_a_run = is_glyph[starts] & is_glyph[starts - 1] & ~is_glyph[stops]
    return starts[~ends_a_run], hashes[~ends_a_run]


@cache
def _powers(bits: int) -> tuple[Array, Array]:
    bases = _BASE, pow(_BASE, -1, 2**64)
    powers, inverse_powers = (np.cumprod(np.full(1 << bits, base, np.uint64)) for base in bases)
    return powers, inverse_powers
