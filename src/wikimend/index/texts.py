"""Any page's wikitext by its title, without loading the rest of its shard."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Self

import pyarrow as pa

from wikimend.index.shards import Shard, shard_of
from wikimend.index.store import Artifact, Parts

_REMEMBERED = 64  # pages


@dataclass(frozen=True)
class TextFiles:
    """As a stage's input it arrives as `Texts`."""

    shards: Sequence[Artifact[Shard]]

    @classmethod
    def of(cls, shards: Parts[Shard]) -> Self:
        return cls([shard for shard in shards.artifacts if isinstance(shard, Artifact)])

    def load(self) -> "Texts":
        return Texts([shard.path for shard in self.shards])


class Texts:
    def __init__(self, shards: Sequence[Path]) -> None:
        self._shards = shards
        self.get = lru_cache(_REMEMBERED)(self._read)

    def _read(self, title: str) -> str | None:
        """None if the dump lacks the page. A template's title has its prefix."""
        path = self._shards[shard_of(title, len(self._shards))]
        pages = pa.ipc.open_file(pa.memory_map(str(path))).get_batch(0)
        row = pages["title"].index(title).as_py()
        return None if row < 0 else pages["text"][row].as_py()
