"""For each orphan that no page mentions, the pages that are most about the same thing."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import chain
from typing import Self

import numpy as np

from wikimend.columnar.arrays import ABSENT, Array, in_chunks
from wikimend.columnar.groups import Groups, top_of_each
from wikimend.columnar.hashing import combine
from wikimend.columnar.keyed_table import KeyedTable
from wikimend.columnar.ranges import expand
from wikimend.columnar.search import find
from wikimend.columnar.sorting import distinct
from wikimend.columnar.table import Table
from wikimend.index.anchors import Mentions
from wikimend.index.batch import Batch
from wikimend.index.translations import source_title
from wikimend.index.vectors import Profiles
from wikimend.index.wiki import Wiki
from wikimend.kinds.see_also import KIND
from wikimend.learning.calibration import logistic
from wikimend.retrieval.inverted_index import InvertedIndex, postings
from wikimend.retrieval.term_matrix import TermMatrix
from wikimend.retrieval.vectors import Vectors
from wikimend.wikitext.tokens import phrase_spans

MOST_TERMS = 24  # of a page's heaviest
MOST_POSTINGS = 32  # pages for each term, which keeps the search linear
NEIGHBOURS = 12
MOST_RELATED = 5
LEAST_SCORE = 0.2
COPY = 0.7  # from this cosine, one page repeats the other, and should be merged with it
WIDEST_LEAD = 0.3  # over the least alike neighbour; more says no more


@dataclass(frozen=True)
class ArticleSet(Table):
    article: Array


@dataclass(frozen=True)
class RelatedPages(KeyedTable):
    """Articles' rows."""

    page: Array
    orphan: Array
    score: Array
    words: Array  # cosines
    tags: Array
    titles: Array
    links_back: Array  # the orphan links to the page

    @classmethod
    def merge(cls, parts: Iterable[Self]) -> Self:
        whole = cls.concat(parts)
        return whole.take(np.lexsort((whole.orphan, whole.page)))

    def by_orphan(self) -> Self:
        """An orphan's likeliest page comes first."""
        return self.take(np.lexsort((self.page, -self.score, self.orphan)))


def mentioned_articles(batch: Batch, mentions: Mentions, wiki: Wiki) -> ArticleSet:
    """By a page other than their own. A phrase's first and last mention are enough to tell."""
    phrases = Groups(mentions.phrase)
    mentions = mentions.take(np.append(phrases.first, phrases.max(np.arange(len(mentions)))))
    at, sense = wiki.anchors.senses_of(np.append(mentions.phrase, mentions.stems))
    page = np.tile(batch.page_of(mentions.first), 2)[at]
    target = wiki.anchors.senses.target[sense]
    return ArticleSet(distinct(target[target != wiki.catalog.rows_of(batch)[page]]))


def unmentioned_orphans(mentioned: Iterable[ArticleSet], wiki: Wiki) -> ArticleSet:
    catalog = wiki.catalog
    is_closed = KIND.rules.closed_targets(catalog)
    for each in mentioned:
        is_closed[each.article] = True
    orphans = (own[~is_closed[own]] for own in in_chunks(wiki.graph.orphans()))
    return ArticleSet.pooled(
        ArticleSet(own[~_is_in_other_language(catalog.articles.title[own])]) for own in orphans
    )


def weigh_terms(batch: Batch, profiles: Profiles, wiki: Wiki) -> TermMatrix:
    """A page that takes no links has none."""
    words = profiles.words
    rows = np.repeat(np.arange(len(batch.pages)), np.diff(words.first))
    terms = TermMatrix.count(rows, words.column, len(batch.pages)).weighted(words.weight)
    is_closed = KIND.rules.closed_pages(batch, wiki.catalog) | _is_in_other_language(batch.pages.title)
    return terms.only(~is_closed[rows]).heaviest(MOST_TERMS)


def index_terms(batches: Iterable[Batch], terms: Iterable[TermMatrix], wiki: Wiki) -> InvertedIndex:
    each = (postings(own, wiki.catalog.rows_of(batch)) for batch, own in zip(batches, terms, strict=True))
    return InvertedIndex.gather(chain.from_iterable(each), MOST_POSTINGS)


def find_related(
    batch: Batch, terms: TermMatrix, index: InvertedIndex, orphans: ArticleSet, wiki: Wiki
) -> RelatedPages:
    """For this shard's orphans."""
    articles, profiles = wiki.catalog.rows_of(batch), wiki.profiles
    own = np.flatnonzero(find(orphans.article, articles) != ABSENT)
    query, page = index.search(terms.take(own), NEIGHBOURS + 1)
    orphan = articles[own[query]]
    order = np.lexsort((page, orphan))
    orphan, page = (side[order[(orphan != page)[order]]] for side in (orphan, page))
    words, tags = (each.cosines(orphan, each, page) for each in (profiles.words, profiles.tags))
    titles, links_back = _title_cosines(orphan, page, wiki), wiki.graph.has_link(orphan, page)
    score = logistic(-3 + 10 * _lead(orphan, words) + 2 * tags + 3 * titles + 0.5 * links_back)
    found = RelatedPages(page, orphan, score, words, tags, titles, links_back)
    found = found.take((score >= LEAST_SCORE) & (words < COPY))
    return found.take(top_of_each(found.orphan, found.score, MOST_RELATED))


def gather_related(parts: Iterable[RelatedPages]) -> RelatedPages:
    return RelatedPages.merge(parts)


def _lead(orphan: Array, cosines: Array) -> Array:
    """Stubs that are written to one pattern are all alike, and then none of them stands out."""
    orphans = Groups(orphan)
    least = -orphans.max(-cosines) * (orphans.sizes >= NEIGHBOURS)
    return np.minimum(cosines - least[orphans.of_row], WIDEST_LEAD)


def _title_cosines(one: Array, other: Array, wiki: Wiki) -> Array:
    articles, rows = np.unique(np.append(one, other), return_inverse=True)
    tokens, first, stop = phrase_spans(wiki.catalog.articles.view(articles).title.tolist(), wiki.site)
    title, at = expand(first, stop)
    title, terms = title[tokens.is_word[at]], tokens.terms(at[tokens.is_word[at]])
    once = Groups(combine(terms, title)).first
    words, column = np.unique(terms[once], return_inverse=True)
    shape = len(articles), max(len(words), 1)
    vectors = Vectors.of(title[once], column, wiki.vocabularies.words.idf(terms[once]), shape)
    return vectors.cosines(rows[: len(one)], vectors, rows[len(one) :])


def _is_in_other_language(titles: Array) -> Array:
    """Such as `Tea/de` or `Tea/pt BR`, which readers reach from a list of languages."""
    return np.array([bool(source_title(title.lower().replace(" ", "-"))) for title in titles], bool)
