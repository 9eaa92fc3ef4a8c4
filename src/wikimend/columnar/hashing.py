"""64-bit hashes that are the same on every machine. They stand for strings, and for rows of keys."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from wikimend.columnar.arrays import Array, in_chunks
from wikimend.columnar.kernels import Hashes, Integers, Output, kernel, unsigned
from wikimend.columnar.ranges import offsets

POLYNOMIAL_BASE = np.uint64(0x2545F4914F6CDD1D)
_GOLDEN = np.uint64(0x9E3779B97F4A7C15)
_ZERO = np.zeros(1, np.uint64)
_CODE_POINT_BITS = 21


def mix(values: Array) -> Array:
    """Spread integers evenly over 64 bits."""
    return combine(_ZERO, values)


def combine(first: Array, *others: Array | int | np.uint64) -> Array:
    """One key for each row of several columns. Their order matters, and a single value serves every row."""
    key = first if others else first.astype(np.uint64)
    for other in map(np.asarray, others):
        combined = np.empty(other.size if len(key) == 1 else len(key), np.uint64)
        _combine(key, other, combined)
        key = combined
    return key


def hash_uniform(keys: Array, salt: int) -> Array:
    """A repeatable draw in [0, 1) for each key, so that no result depends on the order of work."""
    return (combine(keys, salt) >> np.uint64(11)) / 2.0**53


def code_points(text: str) -> Array:
    return np.array([text]).view(np.uint32)[: len(text)]  # four times quicker than encoding it


def hash_spans(codes: Array, start: Array, end: Array) -> Array:
    """`hash_strings` of some stretches of a text's `code_points`."""
    _hash_spans(codes, start, end, hashes := np.empty(len(start), np.uint64))
    return hashes


def hash_strings(strings: Sequence[str] | Array) -> Array:
    """Stable across processes and machines, unlike `hash`."""
    hashes = []
    for own in in_chunks(strings):
        bounds = offsets(np.fromiter(map(len, own), np.int64, len(own)))
        hashes.append(hash_spans(code_points("".join(own)), bounds[:-1], bounds[1:]))
    return np.concatenate(hashes)


@lru_cache(maxsize=256)
def hash_of(constant: str) -> np.uint64:
    return hash_strings([constant])[0]


def hash_ranges(keys: Array, first: Array, stop: Array) -> Array:
    """A hash of each short range of keys, by those keys alone and not by its place."""
    _hash_ranges(keys, first, stop, hashes := np.empty(len(first), np.uint64))
    return hashes


def hash_bigrams(keys: Array) -> Array:
    """`hash_ranges` of every two keys in a row."""
    return mix(keys[:-1] + keys[1:] * POLYNOMIAL_BASE)


def _mixed(value: np.uint64) -> np.uint64:
    """The SplitMix64 finaliser."""
    value += _GOLDEN
    value = (value ^ (value >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    value = (value ^ (value >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return value ^ (value >> np.uint64(31))


@kernel
def _combine(firsts: Hashes, seconds: Hashes, keys: Output) -> None:
    for row in range(len(keys)):
        first, second = firsts[0 if len(firsts) == 1 else row], seconds[0 if len(seconds) == 1 else row]
        keys[row] = _mixed(first * _GOLDEN + second)


@kernel
def _hash_spans(codes: Array, start: Integers, end: Integers, hashes: Output) -> None:
    for row in range(len(hashes)):
        total = np.uint64(0)
        for place in range(end[row] - start[row]):
            total += _mixed(np.uint64((place << _CODE_POINT_BITS) + codes[unsigned(start[row] + place)]))
        hashes[row] = _mixed(total)


@kernel
def _hash_ranges(keys: Hashes, first: Integers, stop: Integers, hashes: Output) -> None:
    for row in range(len(hashes)):
        total, power = np.uint64(0), np.uint64(1)
        for at in range(first[row], stop[row]):
            total += keys[unsigned(at)] * power
            power *= POLYNOMIAL_BASE
        hashes[row] = _mixed(total)
