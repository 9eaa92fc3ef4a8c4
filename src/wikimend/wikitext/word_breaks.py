"""Word boundaries in scripts without spaces, from ICU's dictionaries."""

import numpy as np
from icu4py.breakers import WordBreaker

from wikimend.columnar.arrays import Array

# ICU has no dictionary for other such scripts, and would take a whole clause for one word.
_WITH_DICTIONARY = (
    (0x0E00, 0x0EFF),  # Thai, Lao
    (0x1000, 0x109F),  # Myanmar
    (0x1780, 0x17FF),  # Khmer
    (0x3005, 0x30FF),  # ideographic marks, kana
    (0x3400, 0x9FFF),  # Han
)
_EDGES = (np.array(_WITH_DICTIONARY) + np.array([0, 1])).ravel()


def inside_words(codes: Array, places: Array) -> Array:
    """At which of these places a code point of such a script goes on with the word before it."""
    at = (codes >= _WITH_DICTIONARY[0][0]).nonzero()[0]
    if not len(at) or not len(at := at[_EDGES.searchsorted(codes[at], "right") % 2 == 1]):
        return np.zeros(len(places), bool)
    # ICU reads only these runs, a space apart. They fit in 16 bits, so its offsets count characters.
    place = np.arange(len(at)) + np.cumsum(np.diff(at, prepend=-1) > 1)
    runs = np.full(place.max(initial=0) + 1, ord(" "), "<u2")
    runs[place] = codes[at]
    goes_on = np.ones(len(runs), bool)
    goes_on[[start for start, _ in WordBreaker(runs.tobytes().decode("utf-16-le"), "und").segments()]] = False
    inside = np.zeros(len(codes), bool)
    inside[at] = goes_on[place]
    return inside[places]
