"""Streams a wiki, once, into shards that hold pages by a stable hash of their title."""

import json
import shutil
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict, dataclass
from functools import cached_property
from pathlib import Path
from typing import Self

import numpy as np

from wikimend.columnar.arrays import Array, run_starts
from wikimend.columnar.bits import power_of_two_above
from wikimend.columnar.hashing import hash_strings
from wikimend.columnar.sorting import distinct
from wikimend.columnar.table import Stored, Table, strings
from wikimend.index.partition import gather, spill, spills_in, title_hash
from wikimend.pipeline.store import Artifact, Parts, file_digest
from wikimend.progress import Progress
from wikimend.site import Site
from wikimend.sources.content import kept_pages
from wikimend.sources.dump import Dump, open_dump
from wikimend.sources.page import Page, Skipped

SHARD_BYTES = 6_000_000


@dataclass(frozen=True)
class Shard(Table):
    """Articles, redirects and templates, with their wikitext."""

    id: Array
    namespace: Array  # MAIN for every content namespace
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

    def pages(self) -> Iterator[Page]:
        redirect = np.where(self.is_redirect, self.redirect, np.array(None))
        first, rest = (self.id, self.namespace, self.title), (self.timestamp, self.text, self.former_text)
        columns = (column.tolist() for column in (*first, redirect, self.revision, *rest))
        return map(Page._make, zip(*columns, strict=True))

    def texts(self, rows: Array) -> Array:
        """`text[rows]`. Of a stored shard no other page is unpacked, since most stages read few."""
        if "text" in vars(self):
            return self.text[rows]
        known, is_known = self._unpacked
        if len(new := distinct(rows[~is_known[rows]])):
            known[new], is_known[new] = self.view(new).text, True
        return known[rows]

    def text_of(self, row: int) -> str:
        return self.texts(np.array([row]))[0]

    @cached_property
    def _unpacked(self) -> tuple[Array, Array]:
        return np.empty(len(self), object), np.zeros(len(self), bool)

    def newest_of_each(self) -> Self:
        """In a fixed order, whatever the dump's. Dumps made through the API may list a page twice."""
        keys = hash_strings(self.title)
        order = np.lexsort((self.revision, self.timestamp, keys))[::-1]
        return self.take(order[run_starts(keys[order])][::-1])


@dataclass(frozen=True)
class Declared(Table):
    """The pages that the wiki itself calls disambiguation pages."""

    key: Array


@dataclass(frozen=True)
class Source(Stored):
    """A wiki as it was read. A shard's key is a hash of its content, so later stages see what changed."""

    site: Site
    shards: Parts[Shard]
    # Apart from the shards, since a template's edit can change them while no page's text does.
    declared: Artifact[Declared] | None
    size: int  # about the bytes of its text

    @classmethod
    def from_file(cls, path: Path) -> Self:
        digests, size = json.loads((path / "shards.json").read_bytes())
        shards = [Artifact(Shard, path / str(number), digest) for number, digest in enumerate(digests)]
        file = path / "declared"
        declared = Artifact(Declared, file, file_digest(file)) if file.exists() else None
        site = Site.from_json((path / "site.json").read_text(encoding="utf-8"))
        return cls(site, Parts(shards), declared, size)


def shard_of(title: str, shards: int) -> int:
    return title_hash(title) % shards


def read_dump(dump_path: Path, folder: Path, progress: Progress) -> None:
    """Write the folder that `Source.from_file` reads."""
    with open_dump(dump_path) as dump:
        read_opened(dump, dump.site, folder, progress)


def read_opened(dump: Dump, site: Site, folder: Path, progress: Progress) -> None:
    def pages() -> Iterator[Page]:
        for page in dump.pages():
            progress.reach(dump.bytes_read)
            yield page

    progress.begin("Reading the dump", dump.size)
    write_source(folder, site, kept_pages(pages(), site))
    note_skipped(folder, dump.skipped)


def write_source(folder: Path, site: Site, pages: Iterable[Page]) -> None:
    spill(pages, spilled := folder / "spilled")
    shards = count_shards([spilled])
    write_shards(folder, [spilled], shards, range(shards))
    describe_source(folder, site, [spilled], [folder])
    shutil.rmtree(spilled)


def count_shards(spilled: Sequence[Path]) -> int:
    """A power of two, so that a growing wiki seldom changes it."""
    return power_of_two_above(_size(spilled) // SHARD_BYTES)


def _size(spilled: Sequence[Path]) -> int:
    return sum(path.stat().st_size for path in spills_in(spilled))


def write_shards(folder: Path, spilled: Sequence[Path], shards: int, places: range) -> None:
    """Some of a source's shards, with their digests."""
    folder.mkdir(exist_ok=True)
    digests = {}
    for number, pages in gather(spills_in(spilled), shards, places):
        Shard.of(pages).newest_of_each().save_compressed(folder / str(number))
        digests[number] = file_digest(folder / str(number))
    (folder / "shards.json").write_text(json.dumps(digests), encoding="utf-8")


def describe_source(folder: Path, site: Site, spilled: Sequence[Path], written: Sequence[Path]) -> None:
    """Moves the shards into the folder from those that `write_shards` filled."""
    folder.mkdir(exist_ok=True)
    digests = {}
    for own in written:
        for number, digest in json.loads((own / "shards.json").read_bytes()).items():
            digests[int(number)] = digest
            (own / number).replace(folder / number)
    listed = [digests[number] for number in sorted(digests)], _size(spilled)
    (folder / "shards.json").write_text(json.dumps(listed), encoding="utf-8")
    (folder / "site.json").write_text(site.to_json(), encoding="utf-8")


def note_skipped(folder: Path, skipped: Skipped) -> None:
    if skipped.count:
        (folder / "skipped.json").write_text(json.dumps(asdict(skipped)), encoding="utf-8")


def skipped_in(folder: Path) -> Skipped:
    path = folder / "skipped.json"
    return Skipped(**json.loads(path.read_bytes())) if path.exists() else Skipped()


def declare_disambiguations(folder: Path, titles: Sequence[str]) -> None:
    if titles:
        Declared(np.sort(hash_strings(titles))).save(folder / "declared")
