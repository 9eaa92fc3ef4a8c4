"""Features from the page's other links, and most of all the nearest.

An editor who errs once does so every time, so a link with the same words is never evidence.
"""

from collections.abc import Sequence

import numpy as np

from wikimend.columnar.arrays import ABSENT, Array, pick
from wikimend.columnar.bits import second_of_pair
from wikimend.columnar.groups import Groups
from wikimend.columnar.hashing import combine
from wikimend.columnar.ranges import expand
from wikimend.columnar.search import among, find
from wikimend.kinds.wrong_link.cues import neighbours
from wikimend.kinds.wrong_link.feature_inputs import FeatureInputs
from wikimend.retrieval.vectors import Vectors
from wikimend.utils.lazy_imports import sparse

STEPS = (-1, 1, -2, 2, -3, 3)  # the links that count as near
MOST_OUT_LINKS = 64  # of a sense's article


def describe_links(inputs: FeatureInputs) -> dict[str, Array]:
    links = inputs.batch.links
    return {
        **_links_to_sense(inputs),
        **_shared_links(inputs),
        **_types_within(inputs, "page", links.page),
        **_types_within(inputs, "section", inputs.batch.section_of(links.first)),
        **_nearby_links(inputs),
        **_siblings(inputs),
    }


def _links_to_sense(inputs: FeatureInputs) -> dict[str, Array]:
    links, uses = inputs.batch.links, inputs.uses
    is_evidence = np.ones(len(links), bool)
    is_evidence[uses.link[uses.shows_name | ~uses.in_prose]] = False
    linked, wanted = combine(links.page, inputs.targets), combine(inputs.page, inputs.article)
    return {
        "linked_in_prose": among(wanted, linked[is_evidence & links.in_prose]),
        "linked_elsewhere": among(wanted, linked[is_evidence & ~links.in_prose]),
    }


def _shared_links(inputs: FeatureInputs) -> dict[str, Array]:
    """What the page and the sense's article both link to. A seldom linked article says most."""
    links, graph = inputs.batch.links, inputs.statistics.wiki.graph
    pairs = Groups(combine(inputs.page, inputs.article))
    page, article, size = inputs.page[pairs.first], inputs.article[pairs.first], len(pairs.first)
    first = graph.first_edges(article)
    at, edge = expand(first, np.minimum(graph.first_edges(article + 1), first + MOST_OUT_LINKS))
    other = second_of_pair(graph.edges[edge])
    shared = among(combine(page[at], other), np.delete(combine(links.page, inputs.targets), inputs.uses.link))
    weight = 1 / np.sqrt(1 + graph.in_degree(other[shared]))
    share = np.bincount(at[shared], minlength=size) / (np.bincount(at, minlength=size) + 2)
    return {
        "shared_links": np.bincount(at[shared], weight, size)[pairs.of_row],
        "shared_share": share[pairs.of_row],
    }


def _types_within(inputs: FeatureInputs, scope: str, place: Array) -> dict[str, Array]:
    """The share of the other links in the same place that lead to the sense's type."""
    links, link = inputs.batch.links, inputs.uses.link[inputs.use]
    rows = np.flatnonzero((links.stop > links.first) & (inputs.targets != ABSENT))
    same_words = combine(place, links.phrase)

    def others(classes: Array, wanted: Array) -> Array:
        every, same = (
            _count(combine(k[rows], classes), combine(k[link], wanted)) for k in (place, same_words)
        )
        return every - same

    total = others(0 * rows, 0 * link) + 2
    return {
        f"{scope}_{level}": others(types[inputs.targets[rows]], types[inputs.article]) / total
        for level, types in inputs.statistics.article_types.by_level().items()
    }


def _count(keys: Array, queries: Array) -> Array:
    distinct, counts = np.unique(keys, return_counts=True)
    return pick(counts, find(distinct, queries))


def _nearby_links(inputs: FeatureInputs) -> dict[str, Array]:
    wiki, batch = inputs.statistics.wiki, inputs.batch
    near = _Neighbours(inputs, batch.section_of(batch.links.first), STEPS)
    return {
        **near.type_shares("near"),
        "near_linked_from": near.share(wiki.graph.has_link(near.sense, near.other)),
        "near_linking_to": near.share(wiki.graph.has_link(near.other, near.sense)),
        "near_tags": near.similarity(wiki.profiles.tags),
        "near_words": near.similarity(wiki.profiles.words),
        "last_tags": near.similarity(wiki.profiles.tags, np.equal(STEPS, -1)),
        "next_tags": near.similarity(wiki.profiles.tags, np.equal(STEPS, 1)),
    }


def _siblings(inputs: FeatureInputs) -> dict[str, Array]:
    """Links as far into their lines as this one: in a nested list, the items of its own level."""
    first, line = inputs.batch.links.first, inputs.batch.layout.line
    indent = first - np.searchsorted(line, line[first])
    siblings = _Neighbours(inputs, combine(inputs.batch.section_of(first), indent), STEPS)
    return {
        **siblings.type_shares("sibling"),
        "sibling_tags": siblings.similarity(inputs.statistics.wiki.profiles.tags),
    }


class _Neighbours:
    """`sense` and `other` pair each option with each link near its own. The nearer, the more it weighs."""

    def __init__(self, inputs: FeatureInputs, group: Array, steps: Sequence[int]) -> None:
        self._inputs = inputs
        self._near = neighbours(inputs.batch, inputs.targets, group, inputs.uses.link, steps)
        weight = (self._near != ABSENT) / np.abs(steps)
        self._weight = weight / np.maximum(weight.sum(axis=1, keepdims=True), 1)
        self._option, step = np.nonzero(weight[inputs.use])
        self._pair_weight = self._weight[inputs.use[self._option], step]
        self.sense, self.other = inputs.article[self._option], self._near[inputs.use[self._option], step]

    def share(self, matches: Array) -> Array:
        return np.bincount(self._option, matches * self._pair_weight, len(self._inputs))

    def type_shares(self, prefix: str) -> dict[str, Array]:
        sense, other = self.sense, self.other
        return {
            f"{prefix}_{level}": self.share(
                (other != sense) & (types[other] == types[sense]) & (types[sense] != 0)
            )
            for level, types in self._inputs.statistics.article_types.by_level().items()
        }

    def similarity(self, vectors: Vectors, only: Array | None = None) -> Array:
        """The mean cosine with the sense's vector; or the sum over the steps that `only` marks."""
        weight = self._weight if only is None else (self._near != ABSENT) & only
        rows, steps = np.nonzero(weight)
        near, column = np.unique(self._near[rows, steps], return_inverse=True)
        weights = sparse.csr_array((weight[rows, steps], (rows, column)), (len(weight), len(near)))
        blend = weights @ vectors.matrix[near]
        return (
            blend.sorted_indices()[self._inputs.use]
            .multiply(vectors.matrix[self._inputs.article])
            .sum(axis=1)
        )
