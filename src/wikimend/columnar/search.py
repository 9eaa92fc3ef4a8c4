"""Looks many keys up at once."""

from functools import partial

import numpy as np

from wikimend.columnar.arrays import ABSENT, FEW_ROWS, Array, in_chunks, pick
from wikimend.columnar.dictionary import DictionaryColumn, for_each_distinct
from wikimend.columnar.external_sort import spilled_zeros
from wikimend.columnar.kernels import Hashes, Integers, Output, kernel, unsigned
from wikimend.columnar.sorting import distinct, order_of

_QUERIES_AT_ONCE = 256  # so that the processor waits for many keys at a time
_WINDOW = 8  # keys around a guess
_MANY_KEYS = 1 << 21  # from here, one more guess is needed to come that near
_ONE = np.uint64(1)


def search(sorted_keys: Array, queries: Array) -> Array:
    """`np.searchsorted`, for many queries. Keys of the type `uint64` are taken to be hashes."""
    if _are_hashes(sorted_keys, queries):
        return _among_hashes(sorted_keys, queries, must_match=False)
    if min(len(queries), len(sorted_keys)) < FEW_ROWS:
        return sorted_keys.searchsorted(queries)
    order = order_of(queries)  # in order, the searches stay in the processor's cache
    positions = np.empty(len(queries), np.int64)
    positions[order] = sorted_keys.searchsorted(queries.take(order))
    return positions


def find(sorted_keys: Array, queries: Array) -> Array:
    """The first position of each query among the keys, or ABSENT."""
    if isinstance(queries, DictionaryColumn):
        return for_each_distinct(partial(find, sorted_keys), queries)
    if not (len(sorted_keys) and len(queries)):
        return np.full(len(queries), ABSENT)
    if _are_hashes(sorted_keys, queries):
        return _among_hashes(sorted_keys, queries, must_match=True)
    positions = search(sorted_keys, queries)
    return np.where(sorted_keys.take(positions, mode="clip") == queries, positions, ABSENT)


def find_in_rows(keys: Array, first: Array, rows: Array, queries: Array, low_bits: int = 0) -> Array:
    """`find`, each within one sorted row whose keys lie evenly. Their `low_bits` do not count.

    `first` has each row's start, and the last one's stop.
    """
    found = np.empty(len(rows), np.int64)
    _find_in_ranges(keys, first.take(rows), first.take(rows + 1), queries, low_bits, found)
    return found


def among(queries: Array, keys: Array) -> Array:
    if isinstance(queries, DictionaryColumn):
        return for_each_distinct(partial(among, keys=keys), queries)
    if not (len(queries) and len(keys)):
        return np.zeros(len(queries), bool)
    if len(queries) < max(FEW_ROWS, len(keys)) or not queries.dtype == keys.dtype == np.uint64:
        return find(np.sort(keys), queries) != ABSENT
    found, likely = np.zeros(len(queries), bool), passing_filter(hash_filter(keys), queries)
    found[likely] = find(distinct(keys), queries.take(likely)) != ABSENT
    return found


def hash_filter(hashes: Array) -> Array:
    """A table that rules out most other hashes at a glance, far faster than a search."""
    table = spilled_zeros(8 << len(hashes).bit_length(), bool)
    for own in in_chunks(hashes):
        table[own & np.uint64(len(table) - 1)] = True
    return table


def passing_filter(table: Array, hashes: Array) -> Array:
    """The positions of the hashes that the filter was made of, and of a few others."""
    return table.take(hashes.view(np.int64) & (len(table) - 1)).nonzero()[0]


def lookup(keys: Array, values: Array, queries: Array, default: float = 0) -> Array:
    """The value of each query's first match among keys in any order."""
    order = order_of(keys)
    return pick(values[order], find(keys[order], queries), default)


def _are_hashes(sorted_keys: Array, queries: Array) -> bool:
    return sorted_keys.dtype == queries.dtype == np.uint64 and len(sorted_keys) > _WINDOW


def _among_hashes(hashes: Array, queries: Array, must_match: bool) -> Array:
    positions, guesses = np.zeros(len(queries), np.int64), 3 + (len(hashes) > _MANY_KEYS)
    _interpolation_search(hashes, queries, guesses, must_match, positions)
    return positions


@kernel
def _interpolation_search(
    keys: Hashes, queries: Hashes, guesses: int, must_match: int, found: Output
) -> None:
    """Hashes lie evenly, so a miss by so much tells how far to go. Halved, they can be subtracted."""
    size, last = len(keys), len(keys) - _WINDOW
    density = size / (np.int64(keys[size - 1] >> _ONE) + 1.0)
    for first in range(0, len(queries), _QUERIES_AT_ONCE):
        stop = min(len(queries), first + _QUERIES_AT_ONCE)
        for _ in range(guesses):
            for row in range(unsigned(first), unsigned(stop)):
                met = keys[unsigned(found[row] + _WINDOW // 2)]
                miss = np.int64(queries[row] >> _ONE) - np.int64(met >> _ONE)
                guess = found[row] + np.int64(miss * density)
                found[row] = max(min(guess, last), 0)
        for row in range(unsigned(first), unsigned(stop)):
            query, at = queries[row], found[row]
            for step in range(_WINDOW):
                at += keys[unsigned(found[row] + step)] < query
            if not found[row] < at < found[row] + _WINDOW:
                at = _search_from(keys, at, query)
            found[row] = ABSENT if must_match and (at == size or keys[unsigned(at)] != query) else at


def _search_from(keys: Array, at: int, query: int) -> int:
    """Its steps double, and then halve, so that many equal keys cost no more than a binary search."""
    low, high, step = at, at, 1
    while low > 0 and keys[low - 1] >= query:
        low, high, step = max(low - step, 0), low - 1, 2 * step
    while high < len(keys) and keys[high] < query:
        low, high, step = high + 1, min(high + step, len(keys)), 2 * step
    while low < high:
        middle = (low + high) >> 1
        low, high = (middle + 1, high) if keys[middle] < query else (low, middle)
    return low


@kernel
def _find_in_ranges(
    keys: Array, start: Integers, stop: Integers, queries: Integers, low_bits: int, found: Output
) -> None:
    for row in range(len(found)):
        low, high, query = start[row], stop[row] - 1, queries[row] >> low_bits
        found[row] = ABSENT
        if low <= high:
            least, most = keys[unsigned(low)] >> low_bits, keys[unsigned(high)] >> low_bits
            if least <= query <= most:
                at = low + np.int64((query - least) / (most - least + 1) * (high - low + 1))
                while keys[unsigned(at)] >> low_bits < query:
                    at += 1
                while at > low and keys[unsigned(at - 1)] >> low_bits >= query:
                    at -= 1
                found[row] = at if keys[unsigned(at)] >> low_bits == query else ABSENT
