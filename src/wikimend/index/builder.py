"""Chains the stages that build the index, of a wiki or of a draft."""

from typing import cast

from wikimend.index.anchor_builder import anchors_of
from wikimend.index.anchors import AnchorDictionary
from wikimend.index.batch import Batch
from wikimend.index.catalog import Catalog
from wikimend.index.catalog_builder import catalog_of
from wikimend.index.conventions import (
    Conventions,
    gather_observations,
    learn_conventions,
    observe_conventions,
)
from wikimend.index.graph import build_graph
from wikimend.index.leads import Leads, find_openings, gather_leads
from wikimend.index.scanning import scan_shard
from wikimend.index.shards import Shard, Source
from wikimend.index.vectors import (
    Vocabularies,
    build_vocabularies,
    count_words,
    gather_profiles,
    profile_pages,
)
from wikimend.index.wiki import Index, PageFiles, WikiFiles
from wikimend.pipeline.runner import Build, Runner
from wikimend.pipeline.store import Artifact, Parts
from wikimend.settings.schema import Settings
from wikimend.site import Site


def index_draft(run: Runner, shards: Parts[Shard], wiki: WikiFiles) -> PageFiles:
    return index_scanned(run, shards, run.map("Scanning pages", scan_shard, [shards], wiki.site), wiki)


def index_scanned(run: Runner, shards: Parts[Shard], batches: Parts[Batch], wiki: WikiFiles) -> PageFiles:
    words = run.map("Counting words", count_words, [batches])
    return PageFiles(
        shards, batches, run.map("Profiling pages", profile_pages, [batches, words], wiki.vocabularies)
    )


def build_index(build: Build, source: Source, settings: Settings) -> Index:
    batches = build.map("Scanning pages", scan_shard, [source.shards], source.site)
    catalog = list_titles(build, batches, source, settings)
    words = build.map("Counting words", count_words, [batches])
    vocabularies = build.reduce("Counting words", build_vocabularies, [batches, words])
    profiles = build.map("Profiling pages", profile_pages, [batches, words], vocabularies)
    observed = build.map("Learning conventions", observe_conventions, [batches])
    seen = build.reduce("Learning conventions", gather_observations, [observed])
    conventions = build.run("Learning conventions", learn_conventions, seen)
    pages = PageFiles(source.shards, batches, profiles)
    return gather_index(
        build, pages, read_openings(build, pages), source.site, catalog, conventions, vocabularies
    )


def list_titles(build: Build, batches: Parts[Batch], source: Source, settings: Settings) -> Artifact[Catalog]:
    return cast(
        Artifact[Catalog], catalog_of(build, batches, source.site, settings.disambiguation, source.declared)
    )


def read_openings(build: Build, pages: PageFiles) -> Parts[Leads]:
    return build.map("Reading leads", find_openings, [pages.shards, pages.batches])


def gather_index(
    build: Build,
    pages: PageFiles,
    openings: Parts[Leads],
    site: Site,
    catalog: Artifact[Catalog],
    conventions: Artifact[Conventions],
    vocabularies: Artifact[Vocabularies],
) -> Index:
    wiki = WikiFiles(
        site=site,
        catalog=catalog,
        anchors=cast(Artifact[AnchorDictionary], anchors_of(build, pages.batches, catalog, site)),
        graph=build.reduce("Following links", build_graph, [pages.batches], catalog),
        conventions=conventions,
        vocabularies=vocabularies,
        profiles=build.reduce("Profiling pages", gather_profiles, [pages.profiles]),
        leads=build.reduce("Reading leads", gather_leads, [openings]),
    )
    return Index(wiki, pages, openings)
