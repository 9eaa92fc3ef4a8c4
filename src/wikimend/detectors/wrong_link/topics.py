"""What the pages that link to each sense are about."""

import numpy as np

from wikimend.arrays import Array, Groups, among, combine, expand, top_of_each
from wikimend.detectors.wrong_link.cues import DOUBT
from wikimend.detectors.wrong_link.namesakes import Namesakes
from wikimend.detectors.wrong_link.uses import readable_links
from wikimend.index.batch import Batch
from wikimend.index.vectors import Profiles
from wikimend.index.wiki import Wiki
from wikimend.learning.tally import Tally

MOST_TERMS = 24  # of a page
_ANY = -1  # stands for a term that every page has


def count_topics(batch: Batch, profiles: Profiles, wiki: Wiki, namesakes: Namesakes) -> Tally:
    """By sense and term: the pages that link to the one and are about the other."""
    target = wiki.catalog.targets(batch.links)
    rows = np.flatnonzero(readable_links(batch, wiki, target) & among(target, namesakes.senses.article))
    rows = rows[Groups(combine(batch.links.page[rows], target[rows])).first]
    page, target = batch.links.page[rows], target[rows]
    at, column = _terms(profiles, page)
    keys = np.concatenate([combine(target, _ANY), combine(target[at], column)])
    return Tally.of(keys, batch.pages.fold[np.concatenate([page, page[at]])], np.ones(len(keys)))


def topic_lifts(
    batch: Batch, profiles: Profiles, page: Array, article: Array, wiki: Wiki, topics: Tally
) -> Array:
    """How much more often than by chance, as a mean logarithm, the sense's sources have the page's terms."""
    pairs, vocabulary = Groups(combine(page, article)), wiki.vocabularies.words
    page, article, size = page[pairs.first], article[pairs.first], len(pairs.first)
    fold, (at, column) = batch.pages.fold[page], _terms(profiles, page)
    (sources,) = topics.without(fold, combine(article, _ANY))
    (seen,) = topics.without(fold[at], combine(article[at], column))
    expected = sources[at] * vocabulary.pages_with[column] / max(vocabulary.pages, 1)
    return (np.bincount(at, np.log((seen + DOUBT) / (expected + DOUBT)), size) / MOST_TERMS)[pairs.of_row]


def _terms(profiles: Profiles, page: Array) -> tuple[Array, Array]:
    """Pairs of a position among the pages and one of its most telling terms."""
    words = profiles.words.matrix.tocoo()
    kept = top_of_each(words.row, words.data, MOST_TERMS)
    rows = words.row[kept]
    at, place = expand(np.searchsorted(rows, page), np.searchsorted(rows, page, "right"))
    return at, words.col[kept[place]]
