"""The names that several articles share: titles equal but for a qualifier, and disambiguation entries."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from wikimend.arrays import ABSENT, Array, Groups, combine, expand, find, mix, top_of_each
from wikimend.index.batch import Batch
from wikimend.index.wiki import Wiki
from wikimend.tables import Bundle, Table
from wikimend.wikitext.titles import without_qualifier
from wikimend.wikitext.tokens import phrase_keys

MOST_SENSES = 32  # of one name; bounds the cost of a link


@dataclass(frozen=True)
class Senses(Table):
    """A row for each name and article that it may mean."""

    name: Array
    article: Array
    title: Array  # the row in `Titles` that gives it the name, or ABSENT for a mere entry
    is_primary: Array  # the bare name leads there


@dataclass(frozen=True)
class Listed(Table):
    """Names, each with an article. ABSENT stands for one that is linked to but not yet written."""

    name: Array
    article: Array


@dataclass(frozen=True)
class TitleNames(Table):
    """In the order of `Titles`."""

    name: Array  # the key of the title less its qualifier
    is_qualified: Array


@dataclass(frozen=True)
class Namesakes(Bundle):
    senses: Senses  # in name order
    titles: TitleNames
    name: Array  # for each article
    unwritten: Array  # sorted: the names with a sense that has no article

    def senses_of(self, names: Array) -> tuple[Array, Array]:
        """Pairs of a position among the names and a row of `senses`."""
        known = self.senses.name
        return expand(np.searchsorted(known, names), np.searchsorted(known, names, "right"))

    def may_mean(self, names: Array, articles: Array) -> Array:
        known = np.sort(combine(self.senses.name, self.senses.article))
        return find(known, combine(names, articles)) != ABSENT


def qualifier_of(title: str) -> str:
    return title[len(without_qualifier(title)) :].strip(" ()（）")


def list_entries(batch: Batch, wiki: Wiki) -> Listed:
    """The first link of each item on a disambiguation page, and the words of piped red links anywhere."""
    links, target = batch.links, wiki.catalog.targets(batch.links)
    items = np.flatnonzero(
        wiki.catalog.is_disambiguation(batch)[links.page] & links.in_prose & batch.layout.in_list[links.first]
    )
    items = items[Groups(batch.layout.line[links.first[items]]).first]
    names = _names(batch.pages.title[links.page[items]], wiki)
    red = np.flatnonzero(links.piped & (target == ABSENT))
    return Listed(np.concatenate([names, links.phrase[red]]), target[np.concatenate([items, red])])


def gather_namesakes(parts: Iterable[Listed], wiki: Wiki) -> Namesakes:
    catalog, listed = wiki.catalog, Listed.concat(parts)
    titles = catalog.titles.title
    named = TitleNames(_names(titles, wiki), np.array([without_qualifier(t) != t for t in titles], bool))
    by_title = Senses(named.name, catalog.titles.article, np.arange(len(titles)), ~named.is_qualified)
    by_entry = Senses(listed.name, listed.article, np.full(len(listed), ABSENT), np.zeros(len(listed), bool))
    senses = _shared(Senses.concat([by_title, by_entry]), wiki)
    return Namesakes(
        senses=senses,
        titles=named,
        name=named.name[find(catalog.titles.key, catalog.articles.key)],
        unwritten=np.intersect1d(listed.name[listed.article == ABSENT], senses.name),
    )


def _names(titles: Array, wiki: Wiki) -> Array:
    return phrase_keys([without_qualifier(title) for title in titles], wiki.site)


def _shared(senses: Senses, wiki: Wiki) -> Senses:
    """One row for each sense of the names that reach several pages, and only the best-linked senses."""
    senses = senses.take(senses.article != ABSENT)
    is_own_title = (senses.title != ABSENT) & ~wiki.catalog.titles.is_redirect[senses.title]
    senses = senses.take(
        Groups(combine(senses.name, senses.article)).best(2 * senses.is_primary + is_own_title)
    )
    names = Groups(senses.name)
    is_article = ~wiki.catalog.articles.is_disambiguation[senses.article]
    senses = senses.take((names.sizes[names.of_row] > 1) & is_article)
    merit = np.where(senses.is_primary, np.inf, wiki.graph.in_links.total(mix(senses.article))[1])
    senses = senses.take(top_of_each(senses.name, merit, MOST_SENSES))
    return senses.take(np.lexsort((senses.article, senses.name)))
