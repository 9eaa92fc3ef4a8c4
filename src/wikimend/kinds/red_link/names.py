"""All that the wiki calls each article, and who links to each title."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, fields, replace
from enum import IntEnum
from typing import Self

import numpy as np

from wikimend.columnar.arrays import ABSENT, Array, in_chunks, run_starts
from wikimend.columnar.blocks import counts_of, row_blocks
from wikimend.columnar.external_sort import by_key
from wikimend.columnar.groups import Groups, top_of_each
from wikimend.columnar.hashing import combine, hash_strings
from wikimend.columnar.key_ranges import Pruned
from wikimend.columnar.search import find
from wikimend.columnar.table import Bundle
from wikimend.index.batch import Batch
from wikimend.index.leads import BOLD
from wikimend.index.shards import Shard
from wikimend.index.wiki import Wiki
from wikimend.kinds.red_link.likeness import NamePairs
from wikimend.kinds.red_link.links import is_partial
from wikimend.kinds.red_link.postings import Postings
from wikimend.kinds.red_link.spelling import Spellings, folded
from wikimend.kinds.red_link.title_index import TitleIndex
from wikimend.retrieval.vectors import Vectors

LEAD_CHARACTERS = 5000
INFOBOX_CHARACTERS = 1000  # read where no bold name shows where it ends
OPENING_CHARACTERS = 120  # after the first bold name
LEAST_WEIGHT, MOST_TOPICS = 0.12, 3  # of a word in an article; articles for one word
_ITALIC = re.compile(r"(?<!')''([^'\n\[\]{}]{2,60})''(?!')")
_ARGUMENT = re.compile(r"[=|] *+([^\W\d][^\n|=\[\]{}<>]{1,60}+)(?=\s*+(?:\||\}\}))")


class Use(IntEnum):
    """Where a name is given to an article."""

    LABEL = 0
    BOLD = 1
    HEADING = 2
    STRESSED = 3  # in bold, but after the opening, where it seldom names the subject
    ASIDE = 4  # in italics or as a template's argument, as a Latin or a foreign name is
    ARGUMENT = 5  # before the opening, as in an infobox


@dataclass(frozen=True)
class ShardNames(Bundle):
    """In no order as yet."""

    uses: Postings
    sources: Postings


@dataclass(frozen=True)
class NameIndexes(Pruned, Bundle):
    titles: TitleIndex  # to rows of the catalog's titles
    differences: Postings  # from how a redirect differs from its article's title, to the same
    uses: Postings  # from `use_keys` to articles
    sources: Postings  # from a title's key to the articles that link to it

    def pruned(self) -> Self:
        return replace(self, uses=self.uses.take(run_starts(self.uses.key) | run_starts(self.uses.value)))


@dataclass(frozen=True)
class Names(NameIndexes):
    redirects: Array  # how many each article has
    topics: Postings  # from a column of the word vectors to the articles in which it weighs most
    red_per_article: Array  # titles
    is_partial: Array


def use_keys(folded_keys: Array, use: Use | Array) -> Array:
    return combine(folded_keys, np.full(len(folded_keys), use, np.uint64))


def find_names(shard: Shard, batch: Batch, wiki: Wiki) -> ShardNames:
    article, sections = wiki.catalog.rows_of(batch), batch.sections.take(batch.sections.level > 0)
    texts = shard.texts(batch.pages.shard_row)
    listed = [(use, name, at) for at, text in enumerate(texts) for use, name in _lead_names(text)]
    use, name, page = zip(*listed, strict=True) if listed else ((), (), ())
    uses = [
        Postings(use_keys(_keys(name), np.array(use, int)), article[np.array(page, int)]),
        _labels(shard, batch, wiki),
        Postings(use_keys(_keys(sections.heading.tolist()), Use.HEADING), article[sections.page]),
    ]
    return ShardNames(Postings.concat(uses), Postings(batch.links.title_key, article[batch.links.page]))


def _lead_names(text: str) -> Iterator[tuple[Use, str]]:
    lead = text[:LEAD_CHARACTERS]
    bold = list(BOLD.finditer(lead))
    start, end = (bold[0].start(), bold[0].end() + OPENING_CHARACTERS) if bold else (INFOBOX_CHARACTERS, 0)
    yield from ((Use.BOLD if each.start() < end else Use.STRESSED, each[1]) for each in bold)
    for pattern in (_ITALIC, _ARGUMENT):
        yield from ((Use.ASIDE, name) for name in pattern.findall(lead, start, end))
    yield from ((Use.ARGUMENT, name) for name in _ARGUMENT.findall(lead, 0, start))


def _keys(names: Sequence[str]) -> Array:
    return hash_strings(folded(names))


def _labels(shard: Shard, batch: Batch, wiki: Wiki) -> Postings:
    """A label that repeats its link would turn red with it, so a model must not learn to count on one."""
    links, catalog = batch.links, wiki.catalog
    piped = np.flatnonzero(links.piped & (catalog.targets(links) != ABSENT))
    links = links.take(piped[Groups(combine(links.phrase[piped], links.title_key[piped])).first])
    titles = catalog.titles.take(catalog.title_rows(links.title_key, links.variant_key))
    labels = _keys(batch.labels(shard, links).tolist())
    is_new = labels != _keys(titles.title.tolist())
    return Postings(use_keys(labels[is_new], Use.LABEL), titles.article[is_new])


def index_names(parts: Iterable[ShardNames], batches: Iterable[Batch], wiki: Wiki) -> NameIndexes:
    titles, rows = wiki.catalog.titles, np.concatenate([*map(wiki.catalog.titles_in, batches)])
    rows = rows[titles.article[rows] != ABSENT]
    spelt, redirects = Spellings(titles.title[rows].tolist()), np.flatnonzero(titles.is_redirect[rows])
    targets = Spellings(wiki.catalog.articles.title[titles.article[rows[redirects]]].tolist())
    pairs = NamePairs(spelt, redirects, targets, np.arange(len(redirects)))
    all_titles = sum(int(np.count_nonzero(own != ABSENT)) for own in in_chunks(titles.article))
    return NameIndexes(
        titles=TitleIndex.of(spelt, rows, all_titles),
        differences=Postings.of(
            np.append(pairs.letters.keys(), pairs.words.keys()), np.tile(rows[redirects], 2)
        ),
        uses=Postings.merge(part.uses for part in parts),
        sources=Postings.union(part.sources for part in parts),
    )


def gather_names(indexes: NameIndexes, batches: Iterable[Batch], wiki: Wiki) -> Names:
    titles, articles, linked = wiki.catalog.titles, len(wiki.catalog.articles), indexes.sources.key
    firsts = (linked[rows[find(linked, linked[rows]) == rows]] for rows in row_blocks(len(linked)))
    red = sum(np.count_nonzero(find(titles.key, keys) == ABSENT) for keys in firsts)
    redirected = (own.article[own.is_redirect & (own.article != ABSENT)] for own in titles.in_chunks())
    return Names(
        **{field.name: getattr(indexes, field.name) for field in fields(indexes)},
        redirects=counts_of(redirected, articles),
        topics=_topics(wiki.profiles.words),
        red_per_article=np.array([(red + 1) / (articles + 1)]),
        is_partial=np.array([is_partial(batches, wiki)]),
    )


def _topics(vectors: Vectors) -> Postings:
    def heaviest(column: Array, weight: Array, entry: Array) -> Postings:
        kept = top_of_each(column, weight, MOST_TOPICS)
        return Postings.of(column[kept], vectors.first.searchsorted(entry[kept], "right") - 1)

    blocks = (at[vectors.weight[at] >= LEAST_WEIGHT] for at in row_blocks(len(vectors.weight)))
    pieces = by_key((vectors.column[at], vectors.weight[at], at.astype(vectors.first.dtype)) for at in blocks)
    return Postings.pooled(heaviest(*piece) for piece in pieces)
