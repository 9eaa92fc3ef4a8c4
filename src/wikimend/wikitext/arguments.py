"""The arguments of template calls. A wiki has millions, so those of many pages are cut at once."""

import re
from typing import NamedTuple

import numpy as np

from wikimend.columnar.arrays import ABSENT, Array, pick
from wikimend.columnar.groups import Groups
from wikimend.columnar.kernels import Output, kernel, unsigned

_LITERAL = re.compile(
    r"<(?:!--.*?(?:-->|\Z)"
    r"|(?i:(nowiki|pre|math|gallery|source|syntaxhighlight)(?:\s[^<>]*+)?(?<!/)>.*?(?:</\1\s*+>|\Z)))",
    re.DOTALL,
)
_STEP = np.zeros(128, np.int8)
_STEP[list(b"{[")], _STEP[list(b"}]")] = 1, -1
_IS_MARK = np.isin(np.arange(128), list(b"{}[]|="))


class ArgumentSpans(NamedTuple):
    """Each argument runs from `start` to `end`. Spaces are not trimmed."""

    call: Array
    start: Array
    value_start: Array  # past the `=`, if it has a name
    end: Array
    number: Array  # its place among the call's unnamed ones, from 1; 0 if it has a name


def without_literals(text: str) -> str:
    """With `<` for each character of a comment, or of a tag whose body is not read as wikitext."""
    return _LITERAL.sub(lambda match: "<" * len(match[0]), text)


def split_arguments(codes: Array, starts: Array, ends: Array) -> ArgumentSpans:
    """Of the calls at these spans, in a text `without_literals`. One with unpaired brackets gives none."""
    at = np.empty(len(codes), np.int64)
    at = at[: _find_marks(codes, at)]
    marks = codes[at]
    depth = np.cumsum(_STEP[marks], dtype=np.int64)
    # In this order, what a call holds itself is one run, apart from what is nested in it.
    place = depth * len(codes) + at
    opening, closing = np.searchsorted(at, starts + 1), np.searchsorted(at, ends - 2)
    opening[opening == len(at)] = ABSENT  # a tag left open has hidden the call, and every later one
    is_whole = (pick(at, opening) == starts + 1) & (pick(depth, opening) == pick(depth, closing - 1))
    calls = np.flatnonzero(is_whole)
    calls = calls[np.argsort(place[opening[calls]])]
    bars, signs = (np.sort(place[marks == ord(mark)]) for mark in "|=")
    call = pick(calls, np.searchsorted(place[opening[calls]], bars) - 1, ABSENT)
    bars, call = bars[call != ABSENT], call[call != ABSENT]
    base = depth[opening[call]] * len(codes)
    is_own = bars < base + ends[call]
    bars, call, base = bars[is_own], call[is_own], base[is_own]
    stop = np.minimum(_next(bars, bars), base + ends[call] - 2)
    sign = _next(signs, bars)
    is_named = sign < stop
    number = np.where(is_named, 0, Groups(call).earlier(~is_named) + 1)
    return ArgumentSpans(
        call, bars + 1 - base, np.where(is_named, sign, bars) + 1 - base, stop - base, number
    )


def _next(places: Array, after: Array) -> Array:
    return np.append(places, np.iinfo(np.int64).max)[np.searchsorted(places, after, "right")]


@kernel
def _find_marks(codes: Array, places: Output) -> int:
    count = 0
    for at in range(len(codes)):
        places[unsigned(count)] = at
        count += _IS_MARK[codes[at] & 127] & (codes[at] < 128)
    return count
