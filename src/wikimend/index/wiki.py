"""The index as detectors see it: tables for the whole wiki, and tables for each shard's pages."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from wikimend.columnar.arrays import ABSENT
from wikimend.index.anchors import AnchorDictionary
from wikimend.index.batch import Batch
from wikimend.index.catalog import Catalog
from wikimend.index.conventions import Conventions
from wikimend.index.graph import Graph
from wikimend.index.leads import Leads
from wikimend.index.shards import Shard
from wikimend.index.vectors import (
    Profiles,
    Vocabularies,
)
from wikimend.pipeline.store import Artifact, Parts
from wikimend.site import MAIN, Site
from wikimend.sources.pasted import pasted_page_id, pasted_title
from wikimend.wikitext.linking import LONGEST_TRAIL, BareLink, bare_links
from wikimend.wikitext.titles import capitalise


@dataclass(frozen=True)
class WikiFiles:
    """The tables that cover the whole wiki. As a stage's input it arrives as a `Wiki`."""

    site: Site
    catalog: Artifact[Catalog]
    anchors: Artifact[AnchorDictionary]
    graph: Artifact[Graph]
    conventions: Artifact[Conventions]
    vocabularies: Artifact[Vocabularies]
    profiles: Artifact[Profiles]
    leads: Artifact[Leads]

    def load(self) -> "Wiki":
        return Wiki(self)


class Wiki:
    """Loads each table when it is first wanted."""

    def __init__(self, files: WikiFiles) -> None:
        self.site = files.site
        self._files = files

    def pasted_title(self, typed: str) -> str:
        """An address may name an article by its id."""
        articles, page_id = self.catalog.articles, pasted_page_id(typed)
        if page_id and len(titles := articles.title[articles.id == page_id]):
            return str(titles[0])
        return pasted_title(typed, self.site)

    def bare_links(self, anchors: Sequence[str], addresses: Sequence[str]) -> list[dict[BareLink, int]]:
        """For each anchor, the unpiped links that show it and are not red, with their rows of `Titles`.

        Most anchors are the very address that is wanted, and then no trail is tried.
        """
        forms = [
            bare_links(
                anchor,
                self.site,
                self.conventions.trail_letters,
                0 if capitalise(anchor, MAIN, self.site) == to else LONGEST_TRAIL,
            )
            for anchor, to in zip(anchors, addresses, strict=True)
        ]
        rows = iter(
            self.catalog.typed_rows([form.title for own in forms for form in own], self.site).tolist()
        )
        return [{form: row for form in own if (row := next(rows)) != ABSENT} for own in forms]

    @cached_property
    def catalog(self) -> Catalog:
        return self._files.catalog.load()

    @cached_property
    def anchors(self) -> AnchorDictionary:
        return self._files.anchors.load()

    @cached_property
    def graph(self) -> Graph:
        return self._files.graph.load()

    @cached_property
    def conventions(self) -> Conventions:
        return self._files.conventions.load()

    @cached_property
    def vocabularies(self) -> Vocabularies:
        return self._files.vocabularies.load()

    @cached_property
    def profiles(self) -> Profiles:
        return self._files.profiles.load()

    @cached_property
    def leads(self) -> Leads:
        return self._files.leads.load()


@dataclass(frozen=True)
class PageFiles:
    """The tables that cover some pages, shard by shard."""

    shards: Parts[Shard]
    batches: Parts[Batch]
    profiles: Parts[Profiles]

    def __add__(self, other: "PageFiles") -> "PageFiles":
        return PageFiles(
            self.shards + other.shards, self.batches + other.batches, self.profiles + other.profiles
        )


@dataclass(frozen=True)
class Index:
    wiki: WikiFiles
    pages: PageFiles
    openings: Parts[Leads]  # a re-check gathers them again
