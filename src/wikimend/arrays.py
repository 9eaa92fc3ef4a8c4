"""The array idioms that let every stage work on a whole batch at once."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import numpy.typing as npt

Array = npt.NDArray[Any]

ABSENT = -1
_GOLDEN = np.uint64(0x9E3779B97F4A7C15)


def mix(values: Array) -> Array:
    """Spread integers evenly over 64 bits (the SplitMix64 finaliser)."""
    mixed = values.astype(np.uint64)
    mixed += _GOLDEN
    mixed ^= mixed >> np.uint64(30)
    mixed *= np.uint64(0xBF58476D1CE4E5B9)
    mixed ^= mixed >> np.uint64(27)
    mixed *= np.uint64(0x94D049BB133111EB)
    mixed ^= mixed >> np.uint64(31)
    return mixed


def combine(first: Array, *others: Array | int) -> Array:
    """One key for each row of several columns. Their order matters."""
    key = first.astype(np.uint64)
    for other in others:
        key = mix(key * _GOLDEN + np.asarray(other).astype(np.uint64))
    return key


def chance(keys: Array, salt: int) -> Array:
    """A repeatable draw in [0, 1) for each key, so that no result depends on the order of work."""
    return (combine(keys, salt) >> np.uint64(11)) / 2.0**53


def code_points(text: str) -> Array:
    return np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.uint32)


def hash_runs(codes: Array, lengths: Array) -> Array:
    """A hash of each consecutive run of code points."""
    placed = mix((places(lengths) << 21) + codes)
    return mix(np.diff(offsets(placed.view(np.int64))[offsets(lengths)]))


def hash_strings(strings: Sequence[str] | Array) -> Array:
    """Stable across processes and machines, unlike `hash`."""
    return hash_runs(code_points("".join(strings)), np.fromiter(map(len, strings), np.int64, len(strings)))


def offsets(lengths: Array) -> Array:
    """Where each run starts when runs are laid end to end, and where the last one stops."""
    bounds = np.zeros(len(lengths) + 1, np.int64)
    np.cumsum(lengths, dtype=np.int64, out=bounds[1:])
    return bounds


def places(lengths: Array) -> Array:
    """0, 1, 2, ... within each run."""
    bounds = offsets(lengths)
    return np.arange(bounds[-1]) - np.repeat(bounds[:-1], lengths)


def expand(starts: Array, stops: Array) -> tuple[Array, Array]:
    """Every position in the ranges: which range it is in, and the position."""
    lengths = stops - starts
    return np.repeat(np.arange(len(starts)), lengths), np.repeat(starts, lengths) + places(lengths)


def covered(starts: Array, stops: Array, size: int) -> Array:
    """Which of `size` positions lie in at least one of the ranges."""
    if not len(starts):
        return np.zeros(size, bool)
    order = np.argsort(starts, kind="stable")
    starts, reach = starts[order], np.maximum.accumulate(np.maximum(stops, starts)[order])
    starts = np.maximum(starts, np.concatenate([[0], reach[:-1]]))
    edges = np.concatenate([[0], np.column_stack([starts, reach]).ravel(), [size]])
    return np.repeat(np.arange(len(edges) - 1) % 2 == 1, np.diff(edges))


def find(sorted_keys: Array, queries: Array) -> Array:
    """The first position of each query among the keys, or ABSENT."""
    order = np.argsort(queries)  # in order, the searches stay in the processor's cache
    positions = np.empty(len(queries), np.int64)
    positions[order] = find_in_order(sorted_keys, queries[order])
    return positions


def find_in_order(sorted_keys: Array, sorted_queries: Array) -> Array:
    if not len(sorted_keys):
        return np.full(len(sorted_queries), ABSENT)
    distinct = np.flatnonzero(run_starts(sorted_queries))
    positions = np.minimum(np.searchsorted(sorted_keys, sorted_queries[distinct]), len(sorted_keys) - 1)
    positions[sorted_keys[positions] != sorted_queries[distinct]] = ABSENT
    return np.repeat(positions, np.diff(distinct, append=len(sorted_queries)))


def among(queries: Array, keys: Array) -> Array:
    return find(np.sort(keys), queries) != ABSENT


def sieve_of(hashes: Array) -> Array:
    """A table that rules out most other hashes at a glance, far faster than a search."""
    sieve = np.zeros(8 << len(hashes).bit_length(), bool)
    sieve[hashes & np.uint64(len(sieve) - 1)] = True
    return sieve


def passing(sieve: Array, hashes: Array) -> Array:
    """The positions of the hashes that the sieve was made of, and of a few others."""
    return np.flatnonzero(sieve[hashes & np.uint64(len(sieve) - 1)])


def pick(values: Array, positions: Array, default: float | str = 0) -> Array:
    """`values[positions]`, with the default wherever a position is ABSENT."""
    picked = np.full((len(positions), *values.shape[1:]), default, values.dtype)
    present = positions != ABSENT
    picked[present] = values[positions[present]]
    return picked


def lookup(keys: Array, values: Array, queries: Array, default: float = 0) -> Array:
    """The value of each query's first match among keys in any order."""
    order = np.argsort(keys, kind="stable")
    return pick(values[order], find(keys[order], queries), default)


def run_starts(keys: Array) -> Array:
    """True wherever a key differs from the one before it."""
    starts = np.ones(len(keys), bool)
    starts[1:] = keys[1:] != keys[:-1]
    return starts


def set_bits(masks: Array) -> tuple[Array, Array]:
    """For 32-bit masks: pairs of a position and the number of a bit that is set there, in order."""
    at = np.flatnonzero(np.unpackbits(masks.astype("<u4").view(np.uint8), bitorder="little").view(bool))
    return at >> 5, at & 31


def ratio(top: Array, bottom: Array) -> Array:
    """`top / bottom`, and NaN, which the models read as "unknown", where there is nothing to divide by."""
    return np.divide(top, bottom, out=np.full(len(top), np.nan), where=bottom > 0)


class Groups:
    """Rows gathered by equal key. Groups are in key order, and rows keep their order within one."""

    def __init__(self, keys: Array) -> None:
        self._order = np.argsort(keys, kind="stable")
        starts = run_starts(keys[self._order])
        self._starts = np.flatnonzero(starts)
        self.first: Array = self._order[self._starts]
        self.keys: Array = keys[self.first]
        self.sizes: Array = np.diff(self._starts, append=len(keys))
        self.of_row: Array = self._unsorted(np.cumsum(starts) - 1)

    def sum(self, values: Array) -> Array:
        return np.add.reduceat(values[self._order], self._starts, dtype=np.float64)

    def max(self, values: Array) -> Array:
        return np.maximum.reduceat(values[self._order], self._starts)

    def best(self, values: Array) -> Array:
        """Each group's first row that has its greatest value."""
        is_best = values == self.max(values)[self.of_row]
        return -self.max(-np.where(is_best, np.arange(len(values)), len(values)))

    def earlier(self, values: Array) -> Array:
        """For each row, the sum of these integers over the rows before it in its group."""
        before = offsets(values[self._order])[:-1]
        return self._unsorted(before - np.repeat(before[self._starts], self.sizes))

    def ranks(self) -> Array:
        return self._unsorted(places(self.sizes))

    def _unsorted(self, values: Array) -> Array:
        by_row = np.empty_like(values)
        by_row[self._order] = values
        return by_row


def top_of_each(groups: Array, merit: Array, most: int) -> Array:
    """The rows, in their order, that are among the `most` best of their group. Earlier rows win ties."""
    order = np.argsort(-merit, kind="stable")
    return np.sort(order[Groups(groups[order]).ranks() < most])
