"""What type of thing each article is, so that one with few links can borrow from others of its type."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from wikimend.columnar.arrays import ABSENT, Array, in_chunks, pick
from wikimend.columnar.bits import PAIR_BITS, first_of_pair, pair_keys
from wikimend.columnar.blocks import counts_of, row_blocks
from wikimend.columnar.external_sort import Columns, by_key, spilled_zeros
from wikimend.columnar.groups import Groups
from wikimend.columnar.hashing import hash_strings
from wikimend.columnar.keyed_table import KeyedTable
from wikimend.columnar.search import find
from wikimend.columnar.table import Table
from wikimend.index.batch import Batch
from wikimend.index.vectors import FEWEST_OF_A_TYPE, Profiles
from wikimend.index.wiki import Wiki
from wikimend.kinds.wrong_link.hatnotes import in_hatnote
from wikimend.kinds.wrong_link.namesakes import qualifiers_of
from wikimend.retrieval.vectors import Vectors
from wikimend.utils.lazy_imports import sparse


@dataclass(frozen=True)
class ArticleTypes(KeyedTable):
    """A row for each page, with 0 for "none". The whole wiki's are in the catalog's order."""

    key: Array
    family: Array  # its most typical template or category
    genus: Array  # where its first link leads, which is mostly what it is: "X is a [[river]]"
    qualifier: Array

    def by_level(self) -> dict[str, Array]:
        return {"family": self.family, "genus": self.genus, "qualifier": self.qualifier}


@dataclass(frozen=True)
class TagScores(Table):
    score: Array  # for each column of the tag vectors


def weigh_tags(wiki: Wiki) -> TagScores:
    """A tag makes a family if many pages have it and those are alike.

    The first template will not do: on the very pages that have namesakes, it is a hatnote.
    """
    tags = wiki.profiles.tags
    sizes, scores = counts_of(in_chunks(tags.column), tags.width), spilled_zeros(tags.width, np.float64)
    shared = (_weights_beside(tags.take(rows)) for rows in row_blocks(len(wiki.profiles.key)))
    for pairs, weights in by_key(shared, PAIR_BITS):
        alike = Groups(pairs)
        tag = Groups(first_of_pair(alike.keys))
        size = sizes[tag.keys]
        similarity = (tag.sum(alike.sum(weights) ** 2) - size) / np.maximum(size * (size - 1), 1)
        scores[tag.keys] = (size >= FEWEST_OF_A_TYPE) * similarity * size**0.25
    return TagScores(scores)


def _weights_beside(tags: Vectors) -> Columns:
    """Pairs of tags, with the second's total weight on the pages that have the first."""
    used = Groups(tags.column)
    weights, has = (
        sparse.csr_array((values, used.of_row, tags.first), (len(tags.first) - 1, len(used.keys)))
        for values in (tags.weight.astype(np.float64), np.ones(len(tags.weight)))
    )
    sums = (has.T @ weights).tocoo()
    return pair_keys(used.keys[sums.row], used.keys[sums.col]), sums.data


def find_types(batch: Batch, profiles: Profiles, wiki: Wiki, tag_scores: TagScores) -> ArticleTypes:
    tags, family = profiles.tags, np.zeros(len(batch.pages), np.int64)
    score, pages = (
        tag_scores.score[tags.column],
        Groups(np.repeat(np.arange(len(family)), np.diff(tags.first))),
    )
    family[pages.keys] = (tags.column[pages.best(score)] + 1) * (pages.max(score) > 0)
    genus = pick(wiki.catalog.targets(batch.links), first_links(batch), ABSENT) + 1
    return ArticleTypes(
        batch.pages.key,
        family,
        genus,
        hash_strings([each.casefold() for each in qualifiers_of(batch.pages.title, wiki)]),
    )


def first_links(batch: Batch) -> Array:
    """Each page's first link in running text, or ABSENT."""
    links = batch.links
    rows = np.flatnonzero(links.stop > links.first)
    rows = rows[~in_hatnote(batch, links.first[rows])]
    return pick(rows, find(links.page[rows], np.arange(len(batch.pages))), ABSENT)


def gather_types(parts: Iterable[ArticleTypes]) -> ArticleTypes:
    return ArticleTypes.merge(parts)
