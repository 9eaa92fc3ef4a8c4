"""Streams a dump, once, into shards that hold pages by a stable hash of their title."""

import json
import zlib
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from typing import Self

import numpy as np

from wikimend.arrays import Array, hash_strings, run_starts
from wikimend.index.store import Artifact, Parts, file_digest
from wikimend.progress import Progress
from wikimend.site import MAIN, TEMPLATE, Site
from wikimend.sources.dump import estimated_text_bytes, open_dump
from wikimend.sources.page import Page
from wikimend.tables import Stored, Table, strings

SHARD_BYTES = 6_000_000
BUFFERED_CHARACTERS = 64_000_000


@dataclass(frozen=True)
class Shard(Table):
    """Articles, redirects and templates, with their wikitext."""

    id: Array
    namespace: Array
    title: Array
    is_redirect: Array  # as the source says; the oldest dumps never do
    redirect: Array
    revision: Array
    timestamp: Array
    text: Array
    former_text: Array

    @classmethod
    def of(cls, pages: Sequence[Page]) -> Self:
        return cls(
            id=np.array([page.id for page in pages], np.int64),
            namespace=np.array([page.namespace for page in pages], np.int32),
            title=strings([page.title for page in pages]),
            is_redirect=np.array([page.redirect is not None for page in pages], bool),
            redirect=strings([page.redirect or "" for page in pages]),
            revision=np.array([page.revision for page in pages], np.int64),
            timestamp=strings([page.timestamp for page in pages]),
            text=strings([page.text for page in pages]),
            former_text=strings([page.former_text for page in pages]),
        )

    def newest_of_each(self) -> Self:
        """In a fixed order, whatever the dump's. Dumps made through the API may list a page twice."""
        keys = hash_strings(self.title)
        order = np.lexsort((self.revision, self.timestamp, keys))[::-1]
        return self.take(order[run_starts(keys[order])][::-1])


@dataclass(frozen=True)
class Source(Stored):
    """A wiki as it was read. A shard's key is a hash of its content, so later stages see what changed."""

    site: Site
    shards: Parts[Shard]

    @classmethod
    def load(cls, path: Path) -> Self:
        digests = json.loads((path / "shards.json").read_bytes())
        shards = [Artifact(Shard, path / str(number), digest) for number, digest in enumerate(digests)]
        return cls(Site.from_json((path / "site.json").read_text(encoding="utf-8")), Parts(shards))


def shard_of(title: str, shards: int) -> int:
    return zlib.crc32(title.encode()) % shards


def read_dump(dump_path: Path, folder: Path, progress: Progress) -> None:
    """Write the folder that `Source.load` reads."""
    # A power of two, so that a growing wiki seldom changes it.
    shards = 1 << (estimated_text_bytes(dump_path) // SHARD_BYTES).bit_length()
    with open_dump(dump_path) as dump:
        folder.mkdir(parents=True)
        progress.begin("Reading the dump", dump_path.stat().st_size)

        def wanted() -> Iterator[Page]:
            for page in dump.pages():
                progress.reach(dump.bytes_read)
                if page.namespace in (MAIN, TEMPLATE):
                    yield page

        _spill(wanted(), folder, shards)
    (folder / "site.json").write_text(dump.site.to_json(), encoding="utf-8")
    digests = [_finish(folder, number) for number in range(shards)]
    (folder / "shards.json").write_text(json.dumps(digests), encoding="utf-8")


def _spill(pages: Iterable[Page], folder: Path, shards: int) -> None:
    remaining = iter(pages)
    for turn in count():
        buffers, size = defaultdict(list), 0
        for page in remaining:
            buffers[shard_of(page.title, shards)].append(page)
            size += len(page.text) + len(page.former_text)
            if size > BUFFERED_CHARACTERS:
                break
        if not buffers:
            return
        for number, buffer in buffers.items():
            Shard.of(buffer).save(folder / f"{number}.{turn}")


def _finish(folder: Path, number: int) -> str:
    pieces = sorted(folder.glob(f"{number}.*"), key=lambda piece: int(piece.suffix[1:]))
    Shard.concat([Shard.of([]), *map(Shard.load, pieces)]).newest_of_each().save(folder / str(number))
    for piece in pieces:
        piece.unlink()
    return file_digest(folder / str(number))
