"""Sums by key that can be read as if one fold had never been counted."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Self, TypeVar

import numpy as np

from wikimend.columnar.arrays import ABSENT, Array, run_starts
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
    totals: Array  # a row for each key, a column for each thing summed
    folds: Array  # for each key, the set of folds that it occurs in, as a mask
    first_share: Array  # for each key, its first row in `shares`
    shares: Array  # the sums of one key within one fold

    @classmethod
    def of(cls, keys: Array, folds: Array, *columns: Array) -> Self:
        return cls._of_shares(PartialCounts.of(keys, folds, *columns))

    @classmethod
    def merge(cls, parts: Iterable[Self | PartialCounts]) -> Self:
        pieces = by_key_range(((part.cells, part.shares) for part in parts), FOLD_BITS)
        counted = (cls._of_shares(PartialCounts.summing(cells, shares.T)) for cells, shares in pieces)
        return cls(*joined(_end_to_end(counted)))

    @property
    def sort_keys(self) -> Array:
        return self.keys

    def rows(self, span: slice) -> Self:
        first = self.first_share[span]
        start = first[0] if len(first) else 0
        shares = self.shares[start : start + np.bitwise_count(self.folds[span]).sum(dtype=np.int64)]
        return type(self)(self.keys[span], self.totals[span], self.folds[span], first - start, shares)

    @classmethod
    def end_to_end(cls, pieces: Pieces[Self]) -> Self:
        keys, totals, folds, shares = map(pieces.chained, ("keys", "totals", "folds", "shares"))
        return cls(keys, totals, folds, chained(first for *_, first, _ in _end_to_end(pieces)), shares)

    def total(self, keys: Array) -> Array:
        """One row for each column that was summed, over every fold."""
        return self.without(np.full(len(keys), _NO_FOLD), keys)

    def without(self, folds: Array, keys: Array) -> Array:
        """The same, with each key's own fold left out."""
        rows = find(self.keys, short_keys(keys))
        sums = np.zeros((self.totals.shape[1], len(keys)), np.float32)
        _subtract_shares(self.totals, self.folds, self.first_share, self.shares, rows, folds, sums)
        return sums

    def each_without(self, folds: Array, keys: Mapping[Name, Array]) -> dict[Name, Array]:
        """`without` for several columns of keys. For a single page, one look-up of all costs little more."""
        sums = self.without(np.tile(folds, len(keys)), np.concatenate(list(keys.values())))
        return dict(zip(keys, np.split(sums, len(keys), axis=1), strict=True))

    @property
    def cells(self) -> Array:
        rows, folds = set_bits(self.folds)
        return with_folds(self.keys[rows], folds)

    @classmethod
    def _of_shares(cls, summed: PartialCounts) -> Self:
        keys = short_keys(summed.cells)
        first = np.flatnonzero(run_starts(keys))
        folds = _sums([fold_masks(folds_in(summed.cells))], first).view(np.uint32)
        return cls(keys.take(first), _sums(summed.shares.T, first), folds[:, 0], first, summed.shares)


@kernel
def _subtract_shares(
    totals: Array,
    masks: Array,
    first_share: Integers,
    shares: Array,
    rows: Integers,
    folds: Integers,
    sums: Output,
) -> None:
    """It takes no branch, so that the processor can wait for several rows at a time."""
    for at in range(len(rows) if len(masks) else 0):
        is_known, fold = rows[at] != ABSENT, folds[at]
        row = unsigned(rows[at] * is_known)
        has_share = masks[row] >> fold & 1
        share = unsigned((first_share[row] + _bit_count(masks[row] & (1 << fold) - 1)) * has_share)
        for column in range(len(sums)):
            sums[column, at] = (totals[row, column] - shares[share, column] * has_share) * is_known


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
        yield each.keys, each.totals, each.folds, each.first_share + before, each.shares
        before += len(each.shares)
