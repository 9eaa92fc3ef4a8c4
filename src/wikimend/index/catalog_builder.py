"""Chains the stages that build the catalog. All work on strings is done for a few shards at a time."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from wikimend.columnar.arrays import ABSENT, Array, pick, run_starts
from wikimend.columnar.blocks import in_blocks
from wikimend.columnar.hashing import hash_strings
from wikimend.columnar.keyed_table import KeyedTable, KeySums
from wikimend.columnar.search import find
from wikimend.columnar.table import Bundle, strings
from wikimend.index.batch import Batch, TemplateEffects
from wikimend.index.catalog import Articles, Catalog, Titles, are_disambiguations, article_name, has_any
from wikimend.index.disambiguation import disambiguation_tags, tags_that_bring
from wikimend.index.link_parameters import LinkParameters, ParameterUsage, count_usage, link_parameters
from wikimend.index.qualifiers import Qualifiers, Readings
from wikimend.index.repeated_links import count_repeated, repeated_parameters
from wikimend.index.shards import Declared
from wikimend.index.tags import NO_LINKS, NO_TARGET, switch_tag, tag_keys
from wikimend.index.translations import source_keys
from wikimend.pipeline.runner import InMemoryResult, InMemoryRunner, WikiRunner
from wikimend.pipeline.store import Loadable, Parts
from wikimend.settings.schema import Disambiguation
from wikimend.site import Site
from wikimend.wikitext.titles import variant_key

_LABEL = "Listing titles"


@dataclass(frozen=True)
class Markers(Bundle):
    """As in `Catalog`."""

    disambiguation_tags: Array
    no_link_tags: Array
    no_target_tags: Array
    declared_disambiguations: Array
    declared_articles: Array


@dataclass(frozen=True)
class ListedTitles(KeyedTable):
    key: Array
    title: Array
    is_redirect: Array
    fragment: Array
    target: Array  # the key of the title that it leads to; an article's own
    target_spelling: Array
    source: Array  # the key of the page that it would be a translation of
    is_translatable: Array
    looks_translated: Array


@dataclass(frozen=True)
class TitleSpellings(KeyedTable):
    """One title for each spelling: an article if there is any."""

    spelling: Array
    is_redirect: Array
    key: Array

    @classmethod
    def merge(cls, parts: Iterable[Self]) -> Self:
        whole = cls.concat(parts)
        order = np.lexsort((whole.key, whole.is_redirect, whole.spelling))
        return whole.take(order[run_starts(whole.spelling[order])])


@dataclass(frozen=True)
class TitleListing(Bundle):
    articles: Articles
    titles: ListedTitles
    spellings: TitleSpellings
    readings: Readings


@dataclass(frozen=True)
class LinkHabits(Bundle):
    readings: KeySums
    parameters: ParameterUsage


def catalog_of(
    run: WikiRunner,
    batches: Parts[Batch],
    site: Site,
    settings: Disambiguation,
    declared: Loadable[Declared] | Declared | None = None,
    known: Catalog | None = None,
) -> Loadable[Catalog]:
    """A few pages cannot show how a wiki uses its templates, so they need what is `known` of the whole."""
    markers = run.run(_LABEL, find_markers, batches, site, settings, declared, known)
    listing = run.reduce(_LABEL, list_titles, [batches], markers, site)
    catalog = run.run(_LABEL, resolve_titles, listing, markers)
    habits = run.reduce(_LABEL, count_habits, [batches], catalog, listing)
    catalog = run.run(_LABEL, with_habits, catalog, listing, habits, batches, known)
    if known is not None:
        return catalog
    return run.run(
        _LABEL, with_repeated, catalog, run.reduce(_LABEL, count_repeated, [batches], catalog, site)
    )


def build_catalog(
    batches: Iterable[Batch],
    site: Site,
    settings: Disambiguation,
    declared: Declared | None = None,
    known: Catalog | None = None,
) -> Catalog:
    """`catalog_of` a few pages, in memory."""
    parts = Parts([InMemoryResult(batch) for batch in batches])
    return catalog_of(InMemoryRunner(), parts, site, settings, declared, known).load()


def find_markers(
    batches: Iterable[Batch],
    site: Site,
    settings: Disambiguation,
    declared: Declared | None,
    known: Catalog | None,
) -> Markers:
    effects = TemplateEffects.concat(batch.template_effects for batch in batches)
    uses = KeySums.merge(
        KeySums.of(b.tags.key, np.ones(len(b.tags)), b.pages.lists_namesakes[b.tags.page]) for b in batches
    )
    markers = disambiguation_tags(uses, effects, settings, site)
    no_links, no_target = (tags_that_bring(tag_keys([switch_tag(s)]), effects) for s in (NO_LINKS, NO_TARGET))
    return Markers(
        markers if known is None else np.union1d(markers, known.disambiguation_tags),
        no_links,
        no_target,
        hash_strings([]) if declared is None else declared.key,
        hash_strings([article_name(title, site) for title in settings.articles]),
    )


def list_titles(batches: Iterable[Batch], markers: Markers, site: Site) -> TitleListing:
    each = [(_articles(batch, markers), _titles(batch, site)) for batch in batches]
    titles = ListedTitles.merge(own for _, own in each)
    spellings = TitleSpellings(_spellings(titles.title, site), titles.is_redirect, titles.key)
    return TitleListing(
        Articles.merge(own for own, _ in each),
        titles,
        TitleSpellings.merge([spellings]),
        Readings.of(titles.title, site),
    )


def resolve_titles(listing: TitleListing, markers: Markers) -> Catalog:
    """A catalog that knows no habits yet."""
    articles, listed, spellings = listing.articles, listing.titles, listing.spellings

    def article_of(rows: Array) -> Array:
        spelt = find(spellings.spelling, listed.target_spelling[rows])
        respelt = find(articles.key, pick(spellings.key, spelt))
        exact = find(articles.key, listed.target[rows])
        return np.where(exact != ABSENT, exact, respelt)

    def translations_in(rows: Array) -> Array:
        is_translated = pick(listed.is_translatable, find(listed.key, listed.source[rows]), False)
        return listed.key[rows[listed.looks_translated[rows] | is_translated]]

    article = in_blocks(article_of, len(listed))
    return Catalog(
        articles,
        Titles(listed.key, listed.title, article, listed.is_redirect, listed.fragment),
        Qualifiers(hash_strings([]), np.zeros(0)),
        spellings.spelling,
        in_blocks(lambda rows: find(listed.key, spellings.key[rows]), len(spellings)),
        markers.disambiguation_tags,
        markers.no_link_tags,
        markers.declared_disambiguations,
        markers.declared_articles,
        translations=in_blocks(translations_in, len(listed)),
        parameters=LinkParameters.none(),
    )


def count_habits(batches: Iterable[Batch], catalog: Catalog, listing: TitleListing) -> LinkHabits:
    readings, usage = [], []
    for batch in batches:
        # A disambiguation page shows its entries' titles in full.
        is_list = catalog.articles.is_disambiguation[catalog.rows_of(batch)]
        readings.append(listing.readings.count(batch.links.view(~is_list[batch.links.page])))
        usage.append(count_usage(batch, catalog.targets))
    return LinkHabits(KeySums.merge(readings), ParameterUsage.merge(usage))


def with_habits(
    catalog: Catalog,
    listing: TitleListing,
    habits: LinkHabits,
    batches: Iterable[Batch],
    known: Catalog | None,
) -> Catalog:
    parameters = link_parameters(batches, habits.parameters, known.parameters if known else None)
    return replace(
        catalog, qualifiers=Qualifiers.learn(listing.readings, habits.readings), parameters=parameters
    )


def with_repeated(catalog: Catalog, counts: KeySums) -> Catalog:
    repeated = repeated_parameters(counts, catalog.parameters)
    return replace(catalog, parameters=replace(catalog.parameters, repeated=repeated))


def _articles(batch: Batch, markers: Markers) -> Articles:
    marks = markers.disambiguation_tags, markers.declared_disambiguations, markers.declared_articles
    pages, is_no_target = batch.pages, has_any(batch, markers.no_target_tags)
    return Articles(pages.key, pages.title, pages.id, are_disambiguations(batch, *marks), is_no_target)


def _titles(batch: Batch, site: Site) -> ListedTitles:
    pages, redirects = batch.pages, batch.redirects
    titles, no_flags = np.append(pages.title, redirects.title), np.zeros(len(redirects), bool)
    return ListedTitles(
        key=np.append(pages.key, hash_strings(redirects.title)),
        title=titles,
        is_redirect=np.arange(len(titles)) >= len(pages),
        fragment=np.append(strings([""] * len(pages)), redirects.fragment),
        target=np.append(pages.key, hash_strings(redirects.target)),
        target_spelling=np.append(np.zeros_like(pages.key), _spellings(redirects.target, site)),
        source=source_keys(titles),
        is_translatable=np.append(pages.is_translatable, no_flags),
        looks_translated=np.append(pages.looks_translated, no_flags),
    )


def _spellings(titles: Array, site: Site) -> Array:
    """Wikis differ on which first letters they capitalise ("ß", Georgian), so titles take our rule too."""
    return hash_strings([variant_key(article_name(title, site) or title, site) for title in titles])
