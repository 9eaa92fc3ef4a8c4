"""Columns as they are kept between runs. Each is unpacked alone, and long text a block at a time."""

from bisect import bisect_right
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import Any, BinaryIO, Self

import numpy as np
import pyarrow as pa

from wikimend.columnar.arrays import Array
from wikimend.columnar.arrow import from_arrow, to_arrow
from wikimend.columnar.dictionary import DictionaryColumn, with_ids
from wikimend.columnar.ranges import offsets

Listed = dict[str, Any]  # how something was written, for JSON

TEXT_BLOCK_BYTES = 64_000
NUMBERS_IN_A_BLOCK = 65_536  # so that its bytes are regrouped within the processor's cache
_SAMPLE = 256
_FOR_NUMBERS = pa.Codec("zstd", 1)
_FOR_TEXT = pa.Codec("lz4_raw")  # a dozen passes read the text, and zstd costs twice as much


class Compressor:
    """Positions count from where the file stands at first."""

    def __init__(self, file: BinaryIO) -> None:
        self._file, self._origin = file, file.tell()

    def array(self, array: Array) -> Listed:
        if isinstance(array, DictionaryColumn):
            return self.array(array.ids) | {"dictionary": self.array(array.dictionary)}
        flat = array.reshape(-1)
        as_steps, as_planes = _suits(flat)
        blocks = (flat[at : at + NUMBERS_IN_A_BLOCK] for at in range(0, len(flat), NUMBERS_IN_A_BLOCK))
        listed: Listed = {"dtype": array.dtype.str, "shape": array.shape, "steps": as_steps, "blocks": []}
        for block in blocks:
            if not as_planes:
                listed["blocks"].append([None, self._write(np.ascontiguousarray(block).view(np.uint8))])
                continue
            first, values = int(block[0]), np.diff(block, prepend=block[:1]) if as_steps else block
            narrow = values.astype(narrowest(values))
            planes = narrow.view(np.uint8).reshape(len(narrow), -1).T
            frames = [self._write(np.ascontiguousarray(plane)) for plane in planes]
            listed["blocks"].append([(narrow.dtype.str, first), *frames])
        return listed

    def column(self, column: pa.Array) -> Listed:
        if not pa.types.is_large_string(column.type):
            return self.array(from_arrow(column))
        _, bounds, text = column.buffers()
        bounds = np.frombuffer(bounds, np.int64)[column.offset :][: len(column) + 1]
        cuts = np.unique(np.searchsorted(bounds, np.arange(bounds[0], bounds[-1], TEXT_BLOCK_BYTES)))
        rows = [*cuts[cuts < len(column)].tolist(), len(column)] if len(cuts) else [0, len(column)]
        pieces = np.split(np.frombuffer(text, np.uint8)[: bounds[-1]], bounds[rows[:-1]])[1:]
        frames = [self._write(piece, _FOR_TEXT) for piece in pieces]
        return {"lengths": self.array(np.diff(bounds)), "rows": rows, "text": frames}

    def _write(self, content: Array, codec: pa.Codec = _FOR_NUMBERS) -> tuple[int, int, int]:
        start = self._file.tell() - self._origin
        return start, self._file.write(codec.compress(content)), len(content)


def narrowest(integers: Array) -> np.dtype[Any]:
    """The smallest type that holds them all."""
    low, high = int(integers.min(initial=0)), int(integers.max(initial=0))
    return np.min_scalar_type(min(low, -high - 1) if low else high)


def unpacked_array(listed: Listed, content: pa.Buffer) -> Array:
    array = np.empty(listed["shape"], listed["dtype"])
    flat = array.reshape(-1)
    for at, (narrow, *frames) in zip(range(0, len(flat), NUMBERS_IN_A_BLOCK), listed["blocks"], strict=True):
        block, planes = flat[at : at + NUMBERS_IN_A_BLOCK], [_read(frame, content) for frame in frames]
        if narrow is None:
            block[:] = planes[0].view(block.dtype)
            continue
        block[:] = (np.stack(planes, axis=1) if planes[1:] else planes[0]).view(narrow[0]).reshape(-1)
        if listed["steps"]:
            block[0] = narrow[1]
            np.cumsum(block, dtype=block.dtype, out=block)
    array.flags.writeable = False  # as a mapped one is
    return with_ids(array, unpacked_array(listed["dictionary"], content)) if "dictionary" in listed else array


@dataclass(frozen=True)
class CompressedColumns:
    """Stands in for `ArrowColumns`."""

    content: pa.Buffer
    listed: Listed
    rows: Array | None = None  # None for all
    _unpacked: dict[str, Array] = field(default_factory=dict)  # shared by all views of a table

    def __len__(self) -> int:
        return self.listed["rows"] if self.rows is None else len(self.rows)

    def narrowed(self, rows: Array) -> Self:
        return replace(self, rows=rows if self.rows is None else self.rows[rows])

    def arrow(self, name: str) -> pa.Array:
        listed = self.listed["columns"][name]
        if not len(self):  # as is most of what a list takes from each shard
            dtype = listed.get("dictionary", listed).get("dtype", object)
            return to_arrow(np.empty((0, *listed.get("shape", ())[1:]), dtype))
        if "text" not in listed:
            numbers = self._numbers(name)
            return to_arrow(numbers if self.rows is None else numbers[self.rows])
        firsts = np.array(listed["rows"])
        if self.rows is None:
            return self._strings(name, firsts, range(len(firsts) - 1))
        blocks, block_of_row = np.unique(np.searchsorted(firsts, self.rows, "right") - 1, return_inverse=True)
        shifts = offsets(np.diff(firsts)[blocks])[:-1] - firsts[blocks]
        return self._strings(name, firsts, blocks.tolist()).take(self.rows + shifts[block_of_row])

    def cell(self, name: str, row: int) -> Any:
        listed, row = self.listed["columns"][name], row if self.rows is None else int(self.rows[row])
        if "text" not in listed:
            return self._numbers(name)[row].item()
        lengths, block = self._numbers(name), bisect_right(listed["rows"], row) - 1
        text = _read(listed["text"][block], self.content, _FOR_TEXT)[
            lengths[listed["rows"][block] : row].sum() :
        ]
        return str(text[: lengths[row]].data, "utf-8")

    def _strings(self, name: str, firsts: Array, blocks: Iterable[int]) -> pa.Array:
        listed, lengths = self.listed["columns"][name], self._numbers(name)
        own = np.concatenate([lengths[:0], *(lengths[firsts[n] : firsts[n + 1]] for n in blocks)])
        text = b"".join(_read(listed["text"][n], self.content, _FOR_TEXT).data for n in blocks)
        return pa.LargeStringArray.from_buffers(len(own), pa.py_buffer(offsets(own)), pa.py_buffer(text))

    def _numbers(self, name: str) -> Array:
        """For a column of strings, their lengths."""
        if name not in self._unpacked:
            listed = self.listed["columns"][name]
            self._unpacked[name] = unpacked_array(listed.get("lengths", listed), self.content)
        return self._unpacked[name]


def _suits(flat: Array) -> tuple[bool, bool]:
    """Whether to keep each number's step from the last; and whether to keep the bytes of each rank together.

    Neither helps with fractions or unsorted hashes, where zstd can only find the ones that repeat.
    """
    if flat.dtype.kind not in "iu":
        return False, False
    sample = flat[len(flat) // 2 :][:_SAMPLE]
    rises = np.count_nonzero(sample[1:] < sample[:-1]) < len(sample) // 8 and sample[-1] > 255
    return bool(rises), bool(rises) or flat.dtype != np.uint64


def _read(frame: list[int], content: pa.Buffer, codec: pa.Codec = _FOR_NUMBERS) -> Array:
    start, length, size = frame
    return np.frombuffer(codec.decompress(content.slice(start, length), size), np.uint8)
