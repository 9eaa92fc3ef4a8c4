"""Features of the company that a link keeps: the page's other links, and most of all the nearest.

An editor who slips once does so every time, so a link with the same words is never a witness.
"""

import numpy as np
from scipy import sparse

from wikimend.arrays import ABSENT, Array, Groups, among, combine, expand, find, mix, pick
from wikimend.detectors.wrong_link.cues import neighbours
from wikimend.detectors.wrong_link.scene import Scene
from wikimend.index.vectors import Vectors

STEPS = (-1, 1, -2, 2, -3, 3)  # the links that count as near
MOST_OUT_LINKS = 64  # of a sense's article


def describe_company(scene: Scene) -> dict[str, Array]:
    links = scene.batch.links
    return {
        **_links_to_sense(scene),
        **_shared_links(scene),
        **_kinds_within(scene, "page", links.page),
        **_kinds_within(scene, "section", scene.batch.section_of(links.first)),
        **_nearby_links(scene),
    }


def _links_to_sense(scene: Scene) -> dict[str, Array]:
    links, uses = scene.batch.links, scene.uses
    is_witness = links.in_prose.copy()
    is_witness[uses.link[uses.shows_name]] = False
    linked, wanted = combine(links.page, scene.targets), combine(scene.page, scene.article)
    return {
        "linked_in_prose": among(wanted, linked[is_witness]),
        "linked_elsewhere": among(wanted, linked[~links.in_prose]),
    }


def _shared_links(scene: Scene) -> dict[str, Array]:
    """What the page and the sense's article both link to. A seldom linked article says most."""
    links, graph = scene.batch.links, scene.lore.wiki.graph
    pairs = Groups(combine(scene.page, scene.article))
    page, article, size = scene.page[pairs.first], scene.article[pairs.first], len(pairs.first)
    first = graph.first_edge[article]
    at, edge = expand(first, np.minimum(graph.first_edge[article + 1], first + MOST_OUT_LINKS))
    other = graph.edge_targets()[edge]
    shared = among(combine(page[at], other), np.delete(combine(links.page, scene.targets), scene.uses.link))
    rarity = 1 / np.sqrt(1 + graph.in_links.total(mix(other[shared]))[1])
    share = np.bincount(at[shared], minlength=size) / (np.bincount(at, minlength=size) + 2)
    return {
        "shared_links": np.bincount(at[shared], rarity, size)[pairs.of_row],
        "shared_share": share[pairs.of_row],
    }


def _kinds_within(scene: Scene, scope: str, place: Array) -> dict[str, Array]:
    """The share of the other links in the same place that lead to the sense's kind."""
    links, link = scene.batch.links, scene.uses.link[scene.use]
    rows = np.flatnonzero((links.stop > links.first) & (scene.targets != ABSENT))
    same_words = combine(place, links.phrase)

    def others(classes: Array, wanted: Array) -> Array:
        every, same = (
            _count(combine(k[rows], classes), combine(k[link], wanted)) for k in (place, same_words)
        )
        return every - same

    total = others(0 * rows, 0 * link) + 2
    return {
        f"{scope}_{level}": others(kind[scene.targets[rows]], kind[scene.article]) / total
        for level, kind in scene.lore.kinds.columns().items()
    }


def _count(keys: Array, queries: Array) -> Array:
    distinct, counts = np.unique(keys, return_counts=True)
    return pick(counts, find(distinct, queries))


def _nearby_links(scene: Scene) -> dict[str, Array]:
    wiki, use = scene.lore.wiki, scene.use
    beside = (neighbours(scene.batch, scene.targets, scene.uses.link, step) for step in STEPS)
    near = np.column_stack([pick(scene.targets, link, ABSENT) for link in beside])
    weight = (near != ABSENT) / np.abs(STEPS)
    weight /= np.maximum(weight.sum(axis=1, keepdims=True), 1)
    option, step = np.nonzero(weight[use])
    other, own = near[use[option], step], scene.article[option]

    def share(matches: Array) -> Array:
        return np.bincount(option, matches * weight[use[option], step], len(scene))

    def likeness(vectors: Vectors, weights: Array) -> Array:
        rows, steps = np.nonzero(weights)
        shape = (len(near), len(wiki.catalog.articles))
        blend = sparse.csr_array((weights[rows, steps], (rows, near[rows, steps])), shape) @ vectors.matrix
        return blend.sorted_indices()[use].multiply(vectors.matrix[scene.article]).sum(axis=1)

    return {
        **{
            f"near_{level}": share((other != own) & (kind[other] == kind[own]) & (kind[own] != 0))
            for level, kind in scene.lore.kinds.columns().items()
        },
        "near_linked_from": share(wiki.graph.has_link(own, other)),
        "near_linking_to": share(wiki.graph.has_link(other, own)),
        "near_tags": likeness(wiki.profiles.tags, weight),
        "near_words": likeness(wiki.profiles.words, weight),
        "last_tags": likeness(wiki.profiles.tags, (near != ABSENT) & np.equal(STEPS, -1)),
        "next_tags": likeness(wiki.profiles.tags, (near != ABSENT) & np.equal(STEPS, 1)),
    }
