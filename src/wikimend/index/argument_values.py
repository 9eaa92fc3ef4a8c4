"""Reads the values of templates' arguments as addresses. Most are plain words, and need no parsing."""

import re
from dataclasses import dataclass
from itertools import repeat

import numpy as np

from wikimend.columnar.arrays import Array
from wikimend.columnar.groups import Groups
from wikimend.columnar.hashing import combine, hash_of, hash_spans, hash_strings
from wikimend.columnar.kernels import Integers, Output, kernel
from wikimend.columnar.table import Table, strings
from wikimend.site import MAIN, Site
from wikimend.wikitext.titles import capitalise, parse_title, variant_key

LONGEST_ADDRESS = 300
_LETTER = re.compile(r"[^\W\d_]")
_ADDRESS = re.compile(rf"(?=[^|]*?{_LETTER.pattern})(?!\w++://)([^\[\]{{}}<>|\n]++)(?:\s*+\Z|\{{\{{!\}}\}})")
_PLAIN_WORDS_LACK = np.isin(np.arange(128), list(b"[]{}<>|\n#_&%:"))
_RELATIVE_STARTS = list(b"#/.")
_IS_SPACE = np.strings.isspace(np.arange(0x3001, dtype=np.uint32).view("U1"))  # Unicode has none above


@dataclass(frozen=True)
class Values(Table):
    """As in `Arguments`."""

    start: Array
    end: Array
    title_key: Array
    variant_key: Array
    fragment: Array


def read_values(
    text: str, codes: Array, spans: tuple[Array, Array], page: Array, titles: Array, site: Site
) -> Values:
    """`page` has each span's row in `titles`. It capitalises plain values in `codes`."""
    is_short = spans[1] - spans[0] < LONGEST_ADDRESS
    start, end, has_markup = trimmed(codes, spans[0], np.minimum(spans[1], spans[0] + LONGEST_ADDRESS))
    rows = np.flatnonzero(is_short & (end > start))
    capitals = _capitals(codes[start[rows]], site)
    is_plain = (capitals != 0) & ~has_markup[rows] & (not site.converts_chinese)
    plain, others = rows[is_plain], rows[~is_plain]
    parsed = _parsed(text, codes, start[others], end[others], page[others], titles, site)
    codes[start[plain]] = capitals[is_plain]
    keys = np.full(len(start), hash_of(""))
    keys[plain] = hash_spans(codes, start[plain], end[plain])
    values = Values(start, end, keys, keys.copy(), np.full(len(start), "", object))
    for name, column in parsed.columns().items():
        getattr(values, name)[others] = column
    return values


def trimmed(codes: Array, start: Array, end: Array) -> tuple[Array, Array, Array]:
    """The spans less the spaces at their ends, and whether each has something that plain words lack."""
    found = np.empty_like(start), np.empty_like(end), np.empty(len(start), bool)
    _trim(codes, start, end, *found)
    return found


def _capitals(initials: Array, site: Site) -> Array:
    """What each becomes at the start of a title; 0 if it is no letter, or becomes several."""
    distinct = Groups(initials)
    letters = (
        capitalise(each, MAIN, site) if _LETTER.match(each) else "" for each in map(chr, distinct.keys)
    )
    return np.array([ord(each) if len(each) == 1 else 0 for each in letters], np.uint32)[distinct.of_row]


def _parsed(
    text: str, codes: Array, start: Array, end: Array, page: Array, titles: Array, site: Site
) -> Values:
    """Most values repeat, and few depend on their page."""
    is_relative = np.isin(codes[start], _RELATIVE_STARTS)
    same = Groups(combine(hash_spans(codes, start, end), (page + 1) * is_relative))
    spans = start[same.first].tolist(), end[same.first].tolist()
    read = map(_address, map(_ADDRESS.match, repeat(text), *spans), titles[page[same.first]], repeat(site))
    lengths, names, fragments = zip(*read, strict=True) if len(start) else ((), (), ())
    keys, length = hash_strings(names), np.array(lengths, np.int64)[same.of_row]
    variants = hash_strings([variant_key(name, site) for name in names]) if site.converts_chinese else keys
    end = np.where(length, start + length, end)
    return Values(start, end, keys[same.of_row], variants[same.of_row], strings(fragments)[same.of_row])


def _address(match: re.Match[str] | None, page: str, site: Site) -> tuple[int, str, str]:
    """Its length, title and fragment. A mere number names nothing."""
    title = parse_title(address := match[1].rstrip(), site, page) if match else None
    return (len(address), title.name, title.fragment) if title and title.namespace == MAIN else (0, "", "")


@kernel
def _trim(
    codes: Array, start: Integers, end: Integers, first: Output, stop: Output, has_markup: Output
) -> None:
    for row in range(len(start)):
        low, high, is_marked = start[row], end[row], False
        while low < high and codes[low] < len(_IS_SPACE) and _IS_SPACE[codes[low]]:
            low += 1
        while low < high and codes[high - 1] < len(_IS_SPACE) and _IS_SPACE[codes[high - 1]]:
            high -= 1
        for at in range(low, high):
            is_marked |= _PLAIN_WORDS_LACK[codes[at] & 127] & (codes[at] < 128)
        first[row], stop[row], has_markup[row] = low, high, is_marked
