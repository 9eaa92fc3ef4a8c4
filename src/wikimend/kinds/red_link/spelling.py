"""The forms in which names are compared."""

import re
import unicodedata
from collections.abc import Sequence, Sized
from functools import cached_property

import numpy as np
from anyascii import anyascii

from wikimend.columnar.arrays import Array
from wikimend.columnar.hashing import code_points, hash_ranges, hash_strings, mix
from wikimend.columnar.ranges import expand, offsets
from wikimend.columnar.table import strings
from wikimend.wikitext.qualifiers import usual_reading

_ACCENTS = re.compile("[\u0300-\u036f\u0591-\u05c7\u064b-\u0652\u0730-\u074a]")
_SEPARATORS = re.compile(r"[_\-‐-―.,:;!?'’‘`\"“”«»()/·・]")  # not "+": C++ is not C
_IDEOGRAPH = re.compile("[\u2e80-\U0010ffff]")  # or kana


class _InLatin(dict[int, str]):
    """A table for `str.translate`. A sign that is no letter stays, as does a letter that Latin lacks."""

    def __missing__(self, code: int) -> str:
        sign = chr(code)
        is_letter = unicodedata.category(sign)[0] in "LMN"
        self[code] = (is_letter and "".join(filter(str.isalnum, anyascii(sign).lower()))) or sign
        return self[code]


_IN_LATIN = _InLatin()


def _plain(names: Sequence[str]) -> str:
    """One a line, without case, accents and punctuation."""
    text = unicodedata.normalize("NFKD", "\n".join([name.replace("\n", " ") for name in names]).casefold())
    words = filter(None, _SEPARATORS.sub(" ", _ACCENTS.sub("", text)).split(" "))
    return " ".join(words).replace(" \n", "\n").replace("\n ", "\n")


def _lines(text: str, names: Sequence[str]) -> Array:
    """A name that is all punctuation stays as it is."""
    lines = strings(text.split("\n")[: len(names)])
    for at in np.flatnonzero(lines == "").tolist():
        lines[at] = names[at]
    return lines


def folded(names: Sequence[str]) -> list[str]:
    return _lines(_plain(names).replace(" ", ""), names).tolist()


def lengths(each: Sequence[Sized] | Array) -> Array:
    return np.fromiter(map(len, each), np.int64, len(each))


class Spellings:
    """Some names, in each of their forms."""

    def __init__(self, names: Sequence[str]) -> None:
        plain = _plain(names)
        latin = plain.translate(_IN_LATIN)
        self.names, self.folded = strings(names), _lines(plain.replace(" ", ""), names)
        in_latin = _lines(latin.replace(" ", ""), names)
        self.key, self.latin_key = hash_strings(self.folded), hash_strings(in_latin)
        self.is_ideographic = np.fromiter(map(bool, map(_IDEOGRAPH.search, self.folded)), bool)
        self._native = _lines(plain, names)
        # Letters are compared in Latin, so that scripts meet. Too many ideographs sound alike for that.
        self.spaced = np.where(self.is_ideographic, self._native, _lines(latin, names))
        self.letters = np.where(self.is_ideographic, self.folded, in_latin)
        qualified = np.flatnonzero([name.endswith((")", "）")) for name in names])
        readings = [usual_reading(names[at]) for at in qualified.tolist()]
        self.base, self.qualifier = self.folded.copy(), strings([""] * len(names))
        self.base[qualified] = folded([each.name for each in readings])
        self.qualifier[qualified] = folded([each.qualifier for each in readings])
        self.base_key = hash_strings(self.base)

    def grams(self, size: int) -> tuple[Array, Array]:
        """Pairs of a name's position and the key of a run of letters, or of half as many ideographs.

        Each end counts as a letter, and a shorter name is one run.
        """
        codes = code_points("^" + "$^".join(self.letters) + "$").astype(np.uint64)
        bounds, sizes = (
            offsets(lengths(self.letters) + 2),
            np.where(self.is_ideographic, (size + 1) // 2, size),
        )
        sizes = np.minimum(sizes, np.diff(bounds))
        owner, at = expand(bounds[:-1], bounds[1:] - sizes + 1)
        return owner, hash_ranges(mix(codes), at, at + sizes[owner])

    @cached_property
    def words(self) -> list[list[str]]:
        return [each.split() for each in self.spaced]

    @cached_property
    def initials(self) -> Array:
        """Of the native letters, of which one may be several in Latin."""
        words = map(str.split, self._native)
        return strings(["".join([word[0] for word in own]) if len(own) > 1 else "" for own in words])
