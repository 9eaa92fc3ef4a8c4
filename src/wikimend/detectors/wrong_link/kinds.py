"""What kind of thing each article is, so that one with few links can borrow from others of its kind."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from wikimend.arrays import Array, Groups, hash_strings
from wikimend.detectors.wrong_link.namesakes import qualifier_of
from wikimend.detectors.wrong_link.uses import in_hatnote
from wikimend.index.batch import Batch
from wikimend.index.vectors import FEWEST_OF_A_KIND, Profiles
from wikimend.index.wiki import Wiki
from wikimend.tables import Table


@dataclass(frozen=True)
class Kinds(Table):
    """A row for each page, with 0 for "none"."""

    family: Array  # its most typical template or category
    genus: Array  # where its first link leads, which is mostly what it is: "X is a [[river]]"
    qualifier: Array


@dataclass(frozen=True)
class TagMerits(Table):
    merit: Array  # for each column of the tag vectors


def weigh_tags(wiki: Wiki) -> TagMerits:
    """A tag makes a family if many pages have it and those are alike.

    The first template will not do: on the very pages that have namesakes, it is a hatnote.
    """
    tags = wiki.profiles.tags.matrix.astype(np.float64)
    has = sparse.csr_array((np.ones(tags.nnz), tags.indices, tags.indptr), tags.shape)
    size, sums = has.sum(axis=0), has.T @ tags
    likeness = (sums.multiply(sums).sum(axis=1) - size) / np.maximum(size * (size - 1), 1)
    return TagMerits((size >= FEWEST_OF_A_KIND) * likeness * size**0.25)


def find_kinds(batch: Batch, profiles: Profiles, wiki: Wiki, merits: TagMerits) -> Kinds:
    family, genus = np.zeros((2, len(batch.pages)), np.uint64)
    tags = profiles.tags
    merit = merits.merit[tags.column]
    pages = Groups(np.repeat(np.arange(len(family)), np.diff(tags.first)))
    family[pages.keys] = (tags.column[pages.best(merit)] + 1) * (pages.max(merit) > 0)
    links = batch.links.take(batch.links.stop > batch.links.first)
    links = links.take(~in_hatnote(batch, links.first))
    pages = Groups(links.page)
    genus[pages.keys] = wiki.catalog.targets(links)[pages.first] + 1
    qualifiers = [qualifier_of(title).casefold() for title in batch.pages.title]
    return Kinds(family, genus, hash_strings(qualifiers))


def gather_kinds(batches: Iterable[Batch], parts: Iterable[Kinds]) -> Kinds:
    """In the catalog's order."""
    return Kinds.concat(parts).take(np.argsort(np.concatenate([batch.pages.key for batch in batches])))
