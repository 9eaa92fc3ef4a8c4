"""Sums by key that can be read as if one fold had never been counted."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Self, TypeVar

import numpy as np

from wikimend.columnar.arrays import ABSENT, Array, in_chunks, run_starts
from wikimend.columnar.bits import set_bits
from wikimend.columnar.external_sort import Columns, by_key_range, joined
from wikimend.columnar.fold_keys import FOLD_BITS, fold_masks, folds_in, short_keys, with_folds
from wikimend.columnar.kernels import Integers, Output, kernel, unsigned
from wikimend.columnar.key_ranges import Pieces, Ragged, Sorted, chained
from wikimend.columnar.ranges import offsets
from wikimend.columnar.search import find
from wikimend.columnar.sorting import order_of
from wikimend.columnar.table import Bundle, Table

Name = TypeVar("Name")

_NO_FOLD = 2**FOLD_BITS  # in no mask


@dataclass(frozen=True)
class PartialCounts(Table):
    """A shard's part of `OutOfFoldCounts`: half the size, and good only for merging."""

    cells: Array  # sorted; each a key and a fold
    shares: Array

    @classmethod
    def of(cls, keys: Array, folds: Array, *columns: Array) -> Self:
        """Sum the columns by key. Keys must be hashes; sums are whole numbers, exact in any order."""
        return cls.summing(with_folds(short_keys(keys), folds), columns)

    @classmethod
    def summing(cls, cells: Array, columns: Iterable[Array]) -> Self:
        order = order_of(cells, FOLD_BITS)
        starts = np.flatnonzero(run_starts(cells := cells.take(order)))
        return cls(cells.take(starts), _sums((column[order] for column in columns), starts))

    def negated(self) -> Self:
        """To be merged with counts that hold these cases, which takes them out."""
        return replace(self, shares=-self.shares)


@dataclass(frozen=True)
class OutOfFoldCounts(Sorted, Ragged, Bundle):
    """A model that saw counts holding its own page's answer would learn to trust them too much."""

    keys: Array
    folds: Array  # for each key, the set of folds that it occurs in, as a mask
    first: Array  # for each key, its first row in `running`
    running: Array  # a row for each of a key's folds, summed up to that one. So the last has its totals

    @classmethod
    def of(cls, keys: Array, folds: Array, *columns: Array) -> Self:
        return cls._of_shares(PartialCounts.of(keys, folds, *columns))

    @classmethod
    def merge(cls, parts: Iterable[Self | PartialCounts]) -> Self:
        partials = (part if isinstance(part, PartialCounts) else part.as_partial() for part in parts)
        pieces = by_key_range(((part.cells, part.shares) for part in partials), FOLD_BITS)
        counted = (cls._of_shares(PartialCounts.summing(cells, shares.T)) for cells, shares in pieces)
        return cls(*joined(_end_to_end(counted)))

    @property
    def sort_keys(self) -> Array:
        return self.keys

    def rows(self, span: slice) -> Self:
        start, stop = (
            self.first[at] if at < len(self.first) else len(self.running) for at in (span.start, span.stop)
        )
        return type(self)(
            self.keys[span], self.folds[span], self.first[span] - start, self.running[start:stop]
        )

    @classmethod
    def end_to_end(cls, pieces: Pieces[Self]) -> Self:
        keys, folds, running = map(pieces.chained, ("keys", "folds", "running"))
        return cls(keys, folds, chained(first for *_, first, _ in _end_to_end(pieces)), running)

    def total(self, keys: Array) -> Array:
        """One row for each column that was summed, over every fold."""
        return self.without(np.full(len(keys), _NO_FOLD), keys)

    def totals_at(self, rows: Array) -> Array:
        """`total` by positions among the keys."""
        return self._without(np.full(len(rows), _NO_FOLD), rows)

    def without(self, folds: Array, keys: Array) -> Array:
        """`total`, with each key's own fold left out."""
        return self._without(folds, find(self.keys, short_keys(keys)))

    def each_without(self, folds: Array, keys: Mapping[Name, Array]) -> dict[Name, Array]:
        """`without` for several columns of keys. For a single page, one look-up of all costs little more."""
        sums = self.without(np.tile(folds, len(keys)), np.concatenate(list(keys.values())))
        return dict(zip(keys, np.split(sums, len(keys), axis=1), strict=True))

    def as_partial(self) -> PartialCounts:
        blocks = (self.rows(slice(own.start, own.stop)) for own in in_chunks(range(len(self.keys))))
        return PartialCounts(*joined(block._shares() for block in blocks))

    def _without(self, folds: Array, rows: Array) -> Array:
        sums = np.zeros((self.running.shape[1], len(rows)), np.float32)
        _subtract_shares(self.folds, self.first, self.running, rows, folds, sums)
        return sums

    def _shares(self) -> Columns:
        rows, folds = set_bits(self.folds)
        shares = np.diff(self.running, axis=0, prepend=self.running[:1])
        shares[self.first] = self.running[self.first]
        return with_folds(self.keys[rows], folds), shares

    @classmethod
    def _of_shares(cls, summed: PartialCounts) -> Self:
        keys = short_keys(summed.cells)
        first = np.flatnonzero(run_starts(keys))
        folds = _sums([fold_masks(folds_in(summed.cells))], first).view(np.uint32)[:, 0]
        running = np.cumsum(summed.shares, axis=0, dtype=np.int32)  # it may wrap, and the differences hold
        running -= np.repeat(running[first] - summed.shares[first], np.diff(first, append=len(keys)), axis=0)
        return cls(keys.take(first), folds, first, running)


@kernel
def _subtract_shares(
    masks: Array, firsts: Integers, running: Array, rows: Integers, folds: Integers, sums: Output
) -> None:
    """It takes no branch, so that the processor can wait for several rows at a time."""
    for at in range(len(rows) if len(masks) else 0):
        is_known, fold = rows[at] != ABSENT, folds[at]
        row = unsigned(rows[at] * is_known)
        first, mask = firsts[row], masks[row]
        has_share = mask >> fold & 1
        earlier = _bit_count(mask & (1 << fold) - 1) * has_share
        last, own = unsigned(first + _bit_count(mask) - 1), unsigned(first + earlier)
        before = unsigned(first + earlier - (earlier > 0))
        for column in range(len(sums)):
            share = running[own, column] * has_share - running[before, column] * (earlier > 0)
            sums[column, at] = (running[last, column] - share) * is_known


def _bit_count(mask: int) -> int:
    """The compiler makes one instruction of it."""
    count = 0
    while mask:
        mask, count = mask & mask - 1, count + 1
    return count


def _sums(columns: Iterable[Array], starts: Array) -> Array:
    """A row for each run of rows. Running sums are several times quicker than `reduceat` on short runs."""
    running = (offsets(column) for column in columns)
    sums = [np.diff(each.take(starts), append=each[-1]).astype(np.int32) for each in running]
    return np.column_stack(sums)


def merge_counts(parts: Iterable[PartialCounts]) -> OutOfFoldCounts:
    """`OutOfFoldCounts.merge` as a stage."""
    return OutOfFoldCounts.merge(parts)


def _end_to_end(counted: Iterable[OutOfFoldCounts]) -> Iterator[Columns]:
    before = 0
    for each in counted:
        yield each.keys, each.folds, each.first + before, each.running
        before += len(each.running)
