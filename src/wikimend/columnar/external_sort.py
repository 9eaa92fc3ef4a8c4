"""Joins and groups more rows than fit in memory, by way of files that vanish with the process."""

import tempfile
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from contextvars import ContextVar
from functools import partial
from itertools import pairwise
from pathlib import Path
from typing import IO, Any, NamedTuple

import numpy as np
from numpy.typing import DTypeLike

from wikimend.columnar.arrays import Array, in_chunks, run_starts
from wikimend.columnar.ranges import expand, offsets
from wikimend.columnar.sorting import distinct, order_of

Columns = tuple[Array, ...]  # of numbers

LARGEST_PIECE = 48_000_000  # bytes. Sorting one takes several times that, and a larger one sorts no faster.
_ROW_BYTES = 24
_SAMPLES_OF_A_RUN = 256
_ROWS_OF_A_RANGE = 60_000
_ROWS_FROM_A_RUN = 200  # at a time, or cutting many runs would take longer than merging them


class SpillLimits(NamedTuple):
    """How much to take into memory at a time, and where to put the rest."""

    piece_bytes: int = LARGEST_PIECE
    folder: Path | None = None  # the system's own temporary folder is often held in memory


_room: ContextVar[SpillLimits] = ContextVar("room")


@contextmanager
def spilling_within(room: SpillLimits) -> Iterator[None]:
    token = _room.set(room)
    try:
        yield
    finally:
        _room.reset(token)


def joined(pieces: Iterable[Columns]) -> Columns:
    """Each column's pieces end to end; memory-mapped if they are large. There must be at least one."""
    loads = _loads(pieces)
    first, is_all = next(loads)
    if is_all:
        return first
    with _Files(first) as files:
        files.append(first)
        del first
        for load, _ in loads:
            files.append(load)
        return files.mapped()


def spilled_zeros(rows: int, dtype: DTypeLike) -> Array:
    """To be filled in any order; memory-mapped if they are large."""
    room = _room.get(SpillLimits())
    if rows * np.dtype(dtype).itemsize <= room.piece_bytes:
        return np.zeros(rows, dtype)
    with tempfile.TemporaryFile("w+b", dir=room.folder) as file:
        for own in in_chunks(range(rows)):  # or a full disk would show only as a crash, at some later write
            file.write(np.zeros(len(own), dtype).data)
        file.flush()
        return np.asarray(np.memmap(file, dtype, "r+", shape=rows))


def spilled_offsets(lengths: Array) -> Array:
    """`offsets`, memory-mapped if they are large."""
    bounds, done = spilled_zeros(len(lengths) + 1, np.int64), 0
    for own in in_chunks(lengths):
        bounds[done : done + len(own) + 1] = bounds[done] + offsets(own)
        done += len(own)
    return bounds


def by_key(pieces: Iterable[Columns], low_bits: int = 0) -> Iterator[Columns]:
    """The same rows, in pieces for rising ranges of the first column. A piece is not sorted within.

    Keys that differ only in their `low_bits` stay together, and rows with equal keys keep their order.
    """
    loads = _loads(pieces)
    first, is_all = next(loads)
    if is_all:
        yield first
        return
    with _Files(first) as files:
        runs = [files.append(_in_key_order(first))]
        del first
        runs += [files.append(_in_key_order(load)) for load, _ in loads]
        cuts = _cuts(files.mapped()[0], runs, low_bits)
        for own in zip(*map(pairwise, cuts), strict=True):
            # Mapped afresh each time, so that what was read is not held.
            yield tuple(np.concatenate([column[a:b] for a, b in own]) for column in files.mapped())


def by_key_range(runs: Iterable[Columns], low_bits: int = 0) -> Iterator[Columns]:
    """`by_key` for runs that are sorted already. Nothing is spilled, and small pieces sort faster."""
    listed = list(runs)
    longest = max((run[0] for run in listed), key=len)
    pieces = sum(len(run[0]) for run in listed) // max(_ROWS_OF_A_RANGE, _ROWS_FROM_A_RUN * len(listed)) + 1
    edges = _edges(longest, pieces, low_bits)
    cuts = [_places_of(edges, run[0]) for run in listed]
    for own in zip(*map(pairwise, cuts), strict=True):
        parts = ([column[a:b] for column in run] for run, (a, b) in zip(listed, own, strict=True))
        yield tuple(map(np.concatenate, zip(*parts, strict=True)))


def merged_runs(runs: Iterable[Array]) -> Array:
    """`in_order` for runs that are sorted already."""
    return joined((np.sort(values),) for (values,) in by_key_range((run,) for run in runs))[0]


def in_order(pieces: Iterable[Array]) -> Array:
    """All the values, sorted."""
    return joined((np.sort(values),) for (values,) in by_key((piece,) for piece in pieces))[0]


def summed(pieces: Iterable[Columns]) -> Columns:
    """From runs of sorted keys with a count each: the distinct keys in order, and their totals."""
    return joined(_totals(*piece) for piece in by_key_range(pieces))


def reordered(pieces: Iterable[Columns], lengths: Array, order: Array) -> Iterator[tuple[Array, Columns]]:
    """Takes runs of these lengths in another order. With each piece comes every row's place in `order`."""
    columns, bounds = joined(pieces), offsets(lengths)
    for span in spans(lengths[order]):
        place, at = expand(bounds[order[span]], bounds[order[span] + 1])
        yield place + span.start, tuple(column[at] for column in columns)


def spans(lengths: Array) -> Iterator[slice]:
    """Cuts runs of these lengths into at least one range, none much over a piece."""
    bounds = offsets(lengths)
    step = max(_room.get(SpillLimits()).piece_bytes // _ROW_BYTES, 1)
    cuts = np.unique(np.searchsorted(bounds[:-1], np.arange(step, bounds[-1], step)))
    return (slice(start, stop) for start, stop in pairwise([0, *cuts.tolist(), len(lengths)]))


def _loads(pieces: Iterable[Columns]) -> Iterator[tuple[Columns, bool]]:
    """Small pieces put together, each time with whether that is the last."""
    most, size = _room.get(SpillLimits()).piece_bytes, 0
    held: list[Columns] = []
    for piece in pieces:
        own = sum(column.nbytes for column in piece)
        if size and size + own > most:
            yield _emptied(held), False
            size = 0
        held.append(piece)
        size += own
    yield _emptied(held), True


def _emptied(held: list[Columns]) -> Columns:
    load = held[0] if len(held) == 1 else tuple(map(np.concatenate, zip(*held, strict=True)))
    held.clear()
    return load


def _in_key_order(columns: Columns) -> Columns:
    if len(columns) == 1:
        return (np.sort(columns[0]),)
    order = order_of(columns[0])
    return tuple(column.take(order, axis=0) for column in columns)


def _totals(keys: Array, counts: Array) -> Columns:
    order = order_of(keys)
    first = np.flatnonzero(run_starts(keys[order]))
    return keys[order[first]], np.add.reduceat(counts[order], first, dtype=np.int32)


def _cuts(keys: Array, runs: list[slice], low_bits: int) -> list[list[int]]:
    """Where to cut each sorted run, so that all rows fall into as many even pieces as there are runs."""
    sample = np.sort(keys[:: max(len(keys) // (_SAMPLES_OF_A_RUN * len(runs)), 1)])
    edges = _edges(sample, len(runs), low_bits)
    return [[run.start + at for at in _places_of(edges, keys[run])] for run in runs]


def _edges(sample: Array, pieces: int, low_bits: int) -> Array:
    return distinct(sample[np.arange(1, pieces) * len(sample) // pieces] >> low_bits << low_bits)


def _places_of(edges: Array, keys: Array) -> list[int]:
    return [0, *keys.searchsorted(edges).tolist(), len(keys)]


class _Files(ExitStack):
    """A nameless file for each column."""

    def __init__(self, like: Columns) -> None:
        super().__init__()
        self._empty, self._lengths = [column[:0].copy() for column in like], [0] * len(like)
        make = partial(tempfile.TemporaryFile, "w+b", dir=_room.get(SpillLimits()).folder)
        self._files: list[IO[Any]] = [self.enter_context(make()) for _ in like]

    def append(self, columns: Columns) -> slice:
        """Gives the rows that the first column takes."""
        start = self._lengths[0]
        for at, (file, column) in enumerate(zip(self._files, columns, strict=True)):
            file.write(np.ascontiguousarray(column, self._empty[at].dtype).reshape(-1).data)
            file.flush()
            self._lengths[at] += len(column)
        return slice(start, self._lengths[0])

    def mapped(self) -> Columns:
        return tuple(
            np.asarray(np.memmap(file, empty.dtype, "r", shape=(rows, *empty.shape[1:]))) if rows else empty
            for file, empty, rows in zip(self._files, self._empty, self._lengths, strict=True)
        )
