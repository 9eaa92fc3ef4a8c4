"""The names that several articles share: titles equal but for a qualifier, and disambiguation entries."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain

import numpy as np

from wikimend.columnar.arrays import ABSENT, Array, in_chunks, pick
from wikimend.columnar.blocks import distinct_of, in_blocks, row_blocks
from wikimend.columnar.external_sort import by_key, in_order
from wikimend.columnar.groups import Groups, top_of_each
from wikimend.columnar.hashing import combine
from wikimend.columnar.keyed_table import KeyedTable
from wikimend.columnar.ranges import expand
from wikimend.columnar.search import find
from wikimend.columnar.table import Bundle, strings
from wikimend.index.anchors import sense_keys
from wikimend.index.batch import Batch
from wikimend.index.shards import Shard
from wikimend.index.wiki import Index, Wiki
from wikimend.kinds.wrong_link import KIND
from wikimend.kinds.wrong_link.hatnotes import in_hatnote, in_hatnote_template
from wikimend.pipeline.runner import Build
from wikimend.pipeline.store import Artifact
from wikimend.wikitext.tokens import phrase_keys

MOST_SENSES = 32  # of one name; bounds the cost of a link


@dataclass(frozen=True)
class NameSenses(KeyedTable):
    """A row for each name and article that it may mean."""

    name: Array
    article: Array  # ABSENT, in a list of entries, for one that is linked to but not yet written
    title: Array  # the row in `Titles` that gives it the name, or that its entry links to
    fragment: Array  # of its entry
    is_namesake: Array  # a title or a hatnote gives it the name, so it is more than an entry
    is_primary: Array  # the bare name leads there


@dataclass(frozen=True)
class TitleNames(KeyedTable):
    """In the order of `Titles`."""

    key: Array
    name: Array  # the key of the title less its qualifier
    is_qualified: Array


@dataclass(frozen=True)
class Namesakes(Bundle):
    senses: NameSenses  # in name order
    keys: Array  # sorted: of each sense's name and article
    articles: Array  # sorted: those that are a sense
    titles: TitleNames
    name: Array  # for each article
    incomplete: Array  # sorted: the names with a sense that has no article, or with too many to weigh

    def senses_of(self, names: Array) -> tuple[Array, Array]:
        """Pairs of a position among the names and a row of `senses`."""
        known = self.senses.name
        return expand(np.searchsorted(known, names), np.searchsorted(known, names, "right"))

    def may_mean(self, names: Array, articles: Array) -> Array:
        return find(self.keys, combine(names, articles)) != ABSENT


def names_of(titles: Array, wiki: Wiki) -> Array:
    return phrase_keys(wiki.catalog.qualifiers.names(titles), wiki.site)


def qualifiers_of(titles: Array, wiki: Wiki) -> list[str]:
    return [each.qualifier for each in wiki.catalog.qualifiers.read(titles)]


def namesakes_of(build: Build, index: Index) -> Artifact[Namesakes]:
    entries = build.map(
        "Finding namesakes", list_entries, [index.pages.shards, index.pages.batches], index.wiki
    )
    named = build.reduce("Finding namesakes", name_titles, [index.pages.batches], index.wiki)
    return build.run("Finding namesakes", gather_namesakes, entries, named, index.wiki)


def entry_links(batch: Batch, wiki: Wiki) -> Array:
    """The first link of each item on a disambiguation page."""
    links = batch.links
    is_item = links.in_prose & batch.layout.in_list[links.first]
    items = np.flatnonzero(wiki.catalog.is_disambiguation(batch)[links.page] & is_item)
    return items[Groups(batch.layout.line[links.first[items]]).first]


def _hatnote_links(shard: Shard, batch: Batch, wiki: Wiki) -> Array:
    """Those to an article that editors call by this page's name: a namesake, whatever its title."""
    links, target = batch.links, wiki.catalog.targets(batch.links)
    keys = sense_keys(names_of(batch.pages.title, wiki)[links.page], target)
    rows = np.flatnonzero((target != ABSENT) & (wiki.anchors.uses.total(keys)[0] > 0))
    return rows[in_hatnote(batch, links.first[rows]) | in_hatnote_template(shard, batch, rows)]


def list_entries(shard: Shard, batch: Batch, wiki: Wiki) -> NameSenses:
    """The entries of disambiguation pages and hatnotes, and the words of piped red links anywhere."""
    catalog, links = wiki.catalog, batch.links
    title, target = catalog.title_rows(links.title_key, links.variant_key), catalog.targets(links)
    items = entry_links(batch, wiki)
    qualifiers = qualifiers_of(pick(catalog.titles.title, title[items], ""), wiki)
    # "Village (District)" lies in the district, and is no sense of its name.
    items = items[phrase_keys(qualifiers, wiki.site) != names_of(batch.pages.title[links.page[items]], wiki)]
    noted = _hatnote_links(shard, batch, wiki)
    items = np.append(items, noted)
    red = np.flatnonzero(links.piped & (target == ABSENT))
    names = np.concatenate([names_of(batch.pages.title[links.page[items]], wiki), links.phrase[red]])
    rows = np.concatenate([items, red])
    return NameSenses(
        names,
        target[rows],
        title[rows],
        links.fragment[rows],
        np.isin(rows, noted),
        np.zeros(len(rows), bool),
    )


def name_titles(batches: Iterable[Batch], wiki: Wiki) -> TitleNames:
    titles = wiki.catalog.titles.view(np.sort(np.concatenate([*map(wiki.catalog.titles_in, batches)])))
    read = wiki.catalog.qualifiers.read(titles.title)
    is_qualified = np.array([each.qualifier != "" for each in read], bool)
    return TitleNames(titles.key, phrase_keys([each.name for each in read], wiki.site), is_qualified)


def gather_namesakes(parts: Iterable[NameSenses], named: TitleNames, wiki: Wiki) -> Namesakes:
    catalog, entries = wiki.catalog, NameSenses.pooled(parts)
    senses = NameSenses.pooled(_shared(own, wiki) for own in _by_name(entries, named, wiki))

    def crowded(rows: Array) -> Array:
        """The names that have MOST_SENSES rows from here on."""
        last = senses.name.take(rows + MOST_SENSES - 1, mode="clip")
        return senses.name[rows[(senses.name[rows] == last) & (rows + MOST_SENSES <= len(senses))]]

    def unwritten(rows: Array) -> Array:
        names = entries.name[rows[entries.article[rows] == ABSENT]]
        return names[find(senses.name, names) != ABSENT]

    return Namesakes(
        senses=senses,
        keys=in_order(combine(own.name, own.article) for own in senses.in_chunks()),
        articles=distinct_of(in_chunks(senses.article)),
        titles=named,
        name=in_blocks(
            lambda rows: named.name[find(named.key, catalog.articles.key[rows])], len(catalog.articles)
        ),
        incomplete=distinct_of(
            chain(map(crowded, row_blocks(len(senses))), map(unwritten, row_blocks(len(entries))))
        ),
    )


def _by_name(entries: NameSenses, named: TitleNames, wiki: Wiki) -> Iterator[NameSenses]:
    """For each range of names, what titles give and then the entries, whatever the shards' order was."""
    rows_of_titles = ((named.name[rows], rows) for rows in row_blocks(len(named)))
    # Negative, so that one column tells them from the titles' rows.
    rows_of_entries = ((entries.name[rows], ~rows) for rows in row_blocks(len(entries)))
    for names, rows in by_key(chain(rows_of_titles, rows_of_entries)):
        alike, listed = Groups(names), entries.view(~rows[rows < 0])
        titles = rows[(rows >= 0) & (alike.sizes[alike.of_row] > 1)]  # few names come twice
        by_title = NameSenses(
            name=named.name[titles],
            article=wiki.catalog.titles.article[titles],
            title=titles,
            fragment=strings([""] * len(titles)),
            is_namesake=np.ones(len(titles), bool),
            is_primary=~named.is_qualified[titles],
        )
        yield NameSenses.concat(
            [by_title, listed.take(np.lexsort((listed.hashes("fragment"), listed.title)))]
        )


def _shared(senses: NameSenses, wiki: Wiki) -> NameSenses:
    """One row for each sense of the names that reach several pages, and only the best-linked senses."""
    senses = senses.take(senses.article != ABSENT)
    is_own_title = senses.is_namesake & ~wiki.catalog.titles.is_redirect[senses.title]
    senses = senses.take(
        Groups(combine(senses.name, senses.article)).best(2 * senses.is_primary + is_own_title)
    )
    senses = senses.take(np.lexsort((senses.article, senses.name)))
    names = Groups(senses.name)
    is_article = ~KIND.rules.closed_targets(wiki.catalog)[senses.article]
    senses = senses.take((names.sizes[names.of_row] > 1) & is_article)
    score = np.where(senses.is_primary, np.inf, wiki.graph.in_degree(senses.article))
    return senses.take(top_of_each(senses.name, score, MOST_SENSES))
