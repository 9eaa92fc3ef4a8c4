"""Which articles link to which."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from wikimend.columnar.arrays import ABSENT, Array
from wikimend.columnar.bits import pair_keys, second_of_pair
from wikimend.columnar.blocks import row_blocks, rows_where
from wikimend.columnar.external_sort import in_order
from wikimend.columnar.groups import Groups
from wikimend.columnar.hashing import mix
from wikimend.columnar.search import find, search
from wikimend.columnar.table import Bundle
from wikimend.index.batch import Batch
from wikimend.index.catalog import Catalog
from wikimend.learning.out_of_fold import OutOfFoldCounts, PartialCounts


@dataclass(frozen=True)
class Graph(Bundle):
    edges: Array  # sorted `pair_keys` of the source and the target
    articles: int
    in_links: OutOfFoldCounts  # by `mix(article)`: pages that link to it in prose; that link to it anywhere

    def first_edges(self, articles: Array) -> Array:
        return search(self.edges, pair_keys(articles, 0))

    def has_link(self, sources: Array, targets: Array) -> Array:
        return find(self.edges, pair_keys(sources, targets)) != ABSENT

    def targets_of(self, article: int) -> Array:
        return second_of_pair(self.edges[slice(*self.first_edges(np.array([article, article + 1])))])

    def orphans(self) -> Array:
        """The articles that no other article links to."""
        return rows_where(lambda rows: self.in_degree(rows) == 0, self.articles)

    def dead_ends(self) -> Array:
        """The articles that link to no other article."""
        return rows_where(lambda rows: self.out_degree(rows) == 0, self.articles)

    def prose_links(self) -> int:
        blocks = map(self.in_links.totals_at, row_blocks(len(self.in_links.keys)))
        return sum(int(in_prose.sum(dtype=np.int64)) for in_prose, _ in blocks)

    def in_degree(self, articles: Array) -> Array:
        return self.in_links.total(mix(articles))[1]

    def out_degree(self, articles: Array) -> Array:
        return self.first_edges(articles + 1) - self.first_edges(articles)


def build_graph(batches: Iterable[Batch], catalog: Catalog) -> Graph:
    edges, in_links = [], []
    for batch in batches:
        page, own, in_prose = _links_once(batch, catalog)
        edges.append(own.keys)
        folds, targets = batch.pages.fold[page[own.first]], mix(second_of_pair(own.keys))
        in_links.append(PartialCounts.of(targets, folds, own.max(in_prose), np.ones(len(folds))))
    return Graph(in_order(edges), len(catalog.articles), OutOfFoldCounts.merge(in_links))


def _links_once(batch: Batch, catalog: Catalog) -> tuple[Array, Groups, Array]:
    """The links that reach another article: their pages, their edges, and whether they are in prose."""
    links, made = batch.links, catalog.argument_links(batch)
    page, target = np.append(links.page, made.page), np.append(catalog.targets(links), catalog.targets(made))
    source, in_prose = catalog.rows_of(batch)[page], np.append(links.in_prose, np.zeros(len(made), bool))
    rows = np.flatnonzero((target != ABSENT) & (target != source))
    return page[rows], Groups(pair_keys(source[rows], target[rows])), in_prose[rows]
