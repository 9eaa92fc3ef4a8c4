"""Dataclasses of arrays that are saved as files and come back memory-mapped. Nothing is pickled."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, fields
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self, get_type_hints

import numpy as np
import pyarrow as pa

from wikimend.arrays import Array


class Stored:
    """Whatever a stage returns: it can be written to a path and read from there."""

    def save(self, path: Path) -> None:
        raise NotImplementedError

    @classmethod
    def load(cls, path: Path) -> Self:
        raise NotImplementedError


@dataclass(frozen=True)
class Table(Stored):
    """Columns of equal length, kept as one Arrow file. A column may be a matrix, or hold strings."""

    def columns(self) -> dict[str, Array]:
        return {field.name: getattr(self, field.name) for field in fields(self)}

    def __len__(self) -> int:
        return len(getattr(self, fields(self)[0].name))

    def take(self, rows: Array) -> Self:
        return type(self)(**{name: column[rows] for name, column in self.columns().items()})

    @classmethod
    def concat(cls, tables: Iterable[Self]) -> Self:
        parts = [table.columns() for table in tables]
        return cls(**{name: np.concatenate([part[name] for part in parts]) for name in parts[0]})

    def save(self, path: Path) -> None:
        batch = pa.record_batch({name: _to_arrow(column) for name, column in self.columns().items()})
        with pa.OSFile(str(path), "wb") as file, pa.ipc.new_file(file, batch.schema) as writer:
            writer.write_batch(batch)

    @classmethod
    def load(cls, path: Path) -> Self:
        batch = pa.ipc.open_file(pa.memory_map(str(path))).get_batch(0)
        table = object.__new__(cls)
        vars(table)["_stored"] = batch
        return table

    if not TYPE_CHECKING:  # or a misspelt column would pass the type checker

        def __getattr__(self, name):
            """A stored column becomes an array when first read, since strings and flags must be copied."""
            stored = vars(self).get("_stored")
            if stored is None or name not in stored.schema.names:
                raise AttributeError(name)
            vars(self)[name] = column = _from_arrow(stored[name])
            return column


@dataclass(frozen=True)
class Bundle(Stored):
    """A folder of parts: other stored things, arrays, and plain values."""

    def save(self, path: Path) -> None:
        path.mkdir()
        for field in fields(self):
            part = getattr(self, field.name)
            if isinstance(part, Stored):
                part.save(path / field.name)
            elif isinstance(part, np.ndarray):
                np.save(path / f"{field.name}.npy", part, allow_pickle=False)
            else:
                (path / f"{field.name}.json").write_text(json.dumps(part), encoding="utf-8")

    @classmethod
    def load(cls, path: Path) -> Self:
        return cls(**{name: _load_part(kind, path / name) for name, kind in get_type_hints(cls).items()})


def strings(values: Sequence[str]) -> Array:
    return np.array(values, dtype=object)


def _load_part(kind: Any, path: Path) -> Any:
    if kind == Array:
        return np.asarray(np.load(path.with_suffix(".npy"), mmap_mode="r"))
    if isinstance(kind, type) and issubclass(kind, Stored):
        return kind.load(path)
    return json.loads(path.with_suffix(".json").read_bytes())


def _to_arrow(column: Array) -> pa.Array:
    if column.ndim == 2:
        return pa.FixedSizeListArray.from_arrays(pa.array(column.ravel()), column.shape[1])
    return pa.array(column, pa.large_string() if column.dtype == object else None)


def _from_arrow(column: pa.Array) -> Array:
    if pa.types.is_fixed_size_list(column.type):
        return _from_arrow(column.values).reshape(-1, column.type.list_size)
    return column.to_numpy(zero_copy_only=False)
