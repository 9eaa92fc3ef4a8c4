"""What a page states of its subject. Two pages that disagree are about two things, however alike."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Self

import numpy as np

from wikimend.columnar.arrays import Array
from wikimend.columnar.hashing import hash_strings
from wikimend.columnar.table import Bundle
from wikimend.retrieval.term_matrix import TermMatrix
from wikimend.site import Site
from wikimend.wikitext.titles import interwiki_of

_PREFIXED_LINK = re.compile(r"\[\[([a-z-]{2,12}):([^\[\]|#\n]{1,255})\]\]")
_FIELD = re.compile(r"\|([^|=\[\]{}\n]{1,40}+)=([^|{}\n]{0,200})")
_DIGITS = re.compile(r"\d+")
_YEAR = re.compile(r"(?:1\d|20)(?<!\d..)\d\d(?!\d)")
_LIFE_YEARS = 2


@dataclass(frozen=True)
class Statements(Bundle):
    """Pairs of a property and its value, for each page."""

    properties: TermMatrix
    values: TermMatrix

    @classmethod
    def of(cls, by_page: Sequence[dict[str, str]]) -> Self:
        size = len(by_page)
        rows = np.repeat(np.arange(size), [len(own) for own in by_page])
        names = [name for own in by_page for name in own]
        values = [f"{name}={value}" for own in by_page for name, value in own.items()]
        return cls(*(TermMatrix.count(rows, hash_strings(each), size) for each in (names, values)))

    @classmethod
    def stack(cls, parts: Sequence[Self], order: Array) -> Self:
        properties, values = [each.properties for each in parts], [each.values for each in parts]
        return cls(TermMatrix.stack(properties, order), TermMatrix.stack(values, order))

    def compare(self, rows: Array, other: Self, other_rows: Array) -> tuple[Array, Array]:
        """For each pair of pages, on how many properties they agree, and on how many they differ."""
        same = self.values.dot(rows, other.values, other_rows)
        return same, self.properties.dot(rows, other.properties, other_rows) - same


def language_links(text: str, site: Site) -> dict[str, str]:
    return {
        prefix: title.replace("_", " ").strip().casefold()
        for prefix, title in _PREFIXED_LINK.findall(text)
        if (wiki := interwiki_of(prefix, site)) and wiki.is_language
    }


def figures(infobox: str, lead: str) -> dict[str, str]:
    """The infobox's numbers and the lead's first years. Words would differ by their spelling alone."""
    fields = {name.strip(): _numbers_in(value) for name, value in _FIELD.findall(infobox)}
    years = {f"={place}": year for place, year in enumerate(_YEAR.findall(lead)[:_LIFE_YEARS])}
    return {name: value for name, value in fields.items() if value} | years


@lru_cache(maxsize=1 << 12)
def _numbers_in(value: str) -> str:
    return " ".join(sorted(_DIGITS.findall(value)))
