"""Dataclasses of arrays that are saved as files and come back memory-mapped. Nothing is pickled."""

import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, fields, replace
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, BinaryIO, Self, get_type_hints

import numpy as np
import pyarrow as pa

from wikimend.columnar.arrays import Array
from wikimend.columnar.arrow import ArrowColumns, from_arrow, to_arrow
from wikimend.columnar.compression import CompressedColumns, Compressor, Listed, unpacked_array
from wikimend.columnar.external_sort import by_key
from wikimend.columnar.hashing import hash_strings
from wikimend.utils.integrity import TRAILER_BYTES, DamagedError, is_whole, write_trailer

CHUNK_ROWS = 20_000
LEAST_COMPRESSED_BYTES = 64_000  # a smaller table is read faster as it is, and would save little
_ALIGNMENT = 64
_LENGTH_BYTES = 8
_ARROW_MARK = b"ARROW1"  # how such a file ends
_hints: Callable[[type], dict[str, Any]] = cache(get_type_hints)


class Stored:
    """Whatever a stage returns: it can be written to a path and read from there."""

    def save(self, path: Path) -> None:
        _save(self.pack, path)

    def save_compressed(self, path: Path) -> None:
        """`from_file` then unpacks each column when it is first read."""
        _save(self.compress, path)

    @classmethod
    def from_file(cls, path: Path) -> Self:
        return cls.unpack(mapped(path))

    def pack(self, file: BinaryIO) -> None:
        raise NotImplementedError

    def compress(self, file: BinaryIO) -> None:
        self.pack(file)

    @classmethod
    def unpack(cls, content: pa.Buffer) -> Self:
        raise NotImplementedError


@dataclass(frozen=True)
class Table(Stored):
    """Columns of equal length, kept as one Arrow file. A column may be a matrix, or hold strings."""

    def columns(self) -> dict[str, Array]:
        return {name: getattr(self, name) for name in self.__dataclass_fields__}

    def __len__(self) -> int:
        stored = vars(self).get("_stored")
        return len(getattr(self, next(iter(self.__dataclass_fields__)))) if stored is None else len(stored)

    def take(self, rows: Array) -> Self:
        rows = np.flatnonzero(rows) if rows.dtype == bool else rows  # a mask is slow, and would be read often
        return type(self)(**{name: column[rows] for name, column in self.columns().items()})

    def view(self, rows: Array, **replaced: Array) -> Self:
        """`take`, for a stored table of which little will be read. Some columns may be given anew."""
        if "_stored" not in vars(self):
            return replace(self.take(rows), **replaced)
        rows = np.flatnonzero(rows) if rows.dtype == bool else rows
        table = self._over(vars(self)["_stored"].narrowed(rows))
        vars(table).update({name: vars(self)[name][rows] for name in vars(self)["_replaced"]} | replaced)
        vars(table)["_replaced"] = {*vars(self)["_replaced"], *replaced}
        return table

    def in_chunks(self) -> Iterator[Self]:
        """At least one view, each of few enough rows to be turned into Python's objects."""
        starts = range(0, len(self) or 1, CHUNK_ROWS)
        return (self.view(np.arange(start, min(start + CHUNK_ROWS, len(self)))) for start in starts)

    @classmethod
    def concat(cls, tables: Iterable[Self]) -> Self:
        parts = [table.columns() for table in tables]
        return cls(**{name: np.concatenate([part[name] for part in parts]) for name in parts[0]})

    @classmethod
    def pooled(cls, tables: Iterable[Self]) -> Self:
        """`concat` that makes no strings, and spills to disk. The result holds nothing of the tables."""
        return cls._over(ArrowColumns.pooled(table._batch() for table in tables))

    @classmethod
    def in_key_ranges(cls, tables: Iterable[Self], keys: Callable[[Self], Array]) -> Iterator[Self]:
        """`by_key` for tables without strings."""
        pieces = by_key((keys(table), *table.columns().values()) for table in tables)
        return (cls(*columns) for _, *columns in pieces)

    def pack(self, file: BinaryIO) -> None:
        batch = self._batch()
        with pa.ipc.new_file(file, batch.schema) as writer:
            writer.write_batch(batch)

    def compress(self, file: BinaryIO) -> None:
        if (batch := self._batch()).nbytes < LEAST_COMPRESSED_BYTES:
            self._over(ArrowColumns(batch)).pack(file)
            return
        compressor = Compressor(file)
        columns = {name: compressor.column(batch[name]) for name in batch.schema.names}
        _write_list({"rows": len(self), "columns": columns}, file)

    @classmethod
    def unpack(cls, content: pa.Buffer) -> Self:
        if content[-len(_ARROW_MARK) :].to_pybytes() != _ARROW_MARK:
            return cls._over(CompressedColumns(content, _read_list(content)))
        return cls._over(ArrowColumns(pa.ipc.open_file(content).get_batch(0)))

    def arrow(self, name: str) -> pa.Array:
        """A column, with no copy made of a stored one's strings."""
        if "_stored" in vars(self) and name not in vars(self)["_replaced"]:
            return vars(self)["_stored"].arrow(name)
        return to_arrow(getattr(self, name))

    def cell(self, name: str, row: int) -> Any:
        """Of a stored table, with no more unpacked than that takes."""
        return vars(self)["_stored"].cell(name, row)

    def hashes(self, name: str) -> Array:
        """`hash_strings` of a column in which few strings are distinct."""
        coded = self.arrow(name).dictionary_encode()
        return hash_strings(from_arrow(coded.dictionary))[from_arrow(coded.indices)]

    def _batch(self) -> pa.RecordBatch:
        return pa.record_batch({field.name: self.arrow(field.name) for field in fields(self)})

    @classmethod
    def _over(cls, stored: ArrowColumns | CompressedColumns) -> Self:
        table = object.__new__(cls)
        vars(table).update(_stored=stored, _replaced=())
        return table

    if not TYPE_CHECKING:  # or a misspelt column would pass the type checker

        def __getattr__(self, name):
            """A stored column becomes an array when first read, since strings and flags must be copied."""
            if "_stored" not in vars(self) or name not in self.__dataclass_fields__:
                raise AttributeError(name)
            vars(self)[name] = column = from_arrow(self.arrow(name))
            return column


@dataclass(frozen=True)
class Bundle(Stored):
    """Other stored things, arrays and plain values in one file: each in turn, then a list of them."""

    def pack(self, file: BinaryIO) -> None:
        origin = file.tell()
        listed = {field.name: _write_part(getattr(self, field.name), file, origin) for field in fields(self)}
        _write_list(listed, file)

    def compress(self, file: BinaryIO) -> None:
        origin, parts = file.tell(), ((field.name, getattr(self, field.name)) for field in fields(self))
        _write_list({name: _compress_part(part, file, origin) for name, part in parts}, file)

    @classmethod
    def unpack(cls, content: pa.Buffer) -> Self:
        listed = _read_list(content)
        values = {name: part["value"] for name, part in listed.items() if "value" in part}
        return cls.lazy(lambda name: _read_part(_hints(cls)[name], listed[name], content), **values)

    @classmethod
    def lazy(cls, make: Callable[[str], object], **made: object) -> Self:
        """Each other part is made from its name when it is first read."""
        bundle = object.__new__(cls)
        vars(bundle).update(made, _make=make)
        return bundle

    if not TYPE_CHECKING:

        def __getattr__(self, name):
            if "_make" not in vars(self) or name not in self.__dataclass_fields__:
                raise AttributeError(name)
            vars(self)[name] = part = self._make(name)
            return part


@dataclass(frozen=True)
class ChunkedArray:
    """Stands for an array in a bundle that is to be saved. Its chunks are made only as they are written."""

    chunks: Iterable[Array]  # at least one


def mapped(path: Path) -> pa.Buffer:
    """What `Stored.save` packed. It stays mapped, but holds no file open."""
    if not is_whole(path):
        raise DamagedError
    with pa.memory_map(str(path)) as file:
        return file.read_buffer(file.size() - TRAILER_BYTES)


def strings(values: Sequence[str]) -> Array:
    return np.array(values, dtype=object)


def _save(write: Callable[[BinaryIO], None], path: Path) -> None:
    with path.open("wb") as file:
        write(file)
        write_trailer(file)


def _write_list(listed: Listed, file: BinaryIO) -> None:
    file.write(file.write(json.dumps(listed, separators=(",", ":")).encode()).to_bytes(_LENGTH_BYTES))


def _read_list(content: pa.Buffer) -> Listed:
    length = int.from_bytes(content[-_LENGTH_BYTES:].to_pybytes())
    return json.loads(content[-_LENGTH_BYTES - length : -_LENGTH_BYTES].to_pybytes())


def _compress_part(part: object, file: BinaryIO, origin: int) -> Listed:
    file.write(bytes(-file.tell() % _ALIGNMENT))
    start = file.tell() - origin
    if isinstance(part, Stored):
        part.compress(file)
    elif isinstance(part, np.ndarray):
        _write_list(Compressor(file).array(part), file)
    else:
        return {"value": part}
    return {"start": start, "stop": file.tell() - origin, "is_array": isinstance(part, np.ndarray)}


def _write_part(part: object, file: BinaryIO, origin: int) -> dict[str, Any]:
    if not isinstance(part, Stored | np.ndarray | ChunkedArray):
        return {"value": part}
    file.write(bytes(-file.tell() % _ALIGNMENT))
    start = file.tell() - origin
    if isinstance(part, Stored):
        part.pack(file)
        return {"start": start, "stop": file.tell() - origin}
    rows = 0
    for chunk in part.chunks if isinstance(part, ChunkedArray) else [part]:
        # Not with numpy's own writer, which leaves a short file and no error when the disk is full.
        file.write(np.ascontiguousarray(chunk).reshape(-1).view(np.uint8).data)
        rows += len(chunk)
    shape = rows, *chunk.shape[1:]
    return {"start": start, "stop": file.tell() - origin, "dtype": chunk.dtype.str, "shape": shape}


def _read_part(part_type: Any, part: dict[str, Any], content: pa.Buffer) -> Any:
    own = content[part["start"] : part["stop"]]
    if part.get("is_array"):
        return unpacked_array(_read_list(own), own)
    return (
        np.frombuffer(own, part["dtype"]).reshape(part["shape"]) if "dtype" in part else part_type.unpack(own)
    )
