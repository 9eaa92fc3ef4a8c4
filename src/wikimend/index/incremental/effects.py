"""What a wiki's changes mean for pages that were not edited."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from wikimend.columnar.arrays import ABSENT, Array, pick
from wikimend.columnar.blocks import rows_where
from wikimend.columnar.hashing import combine, hash_strings
from wikimend.columnar.search import among, find
from wikimend.columnar.sorting import distinct
from wikimend.columnar.table import Bundle
from wikimend.index.batch import Batch
from wikimend.index.catalog import Catalog
from wikimend.index.incremental.changes import PageSet
from wikimend.index.wiki import Wiki


@dataclass(frozen=True)
class ChangeEffects(Bundle):
    titles: PageSet  # that lead elsewhere than they did, or to another type of page; new and lost ones too
    reached: PageSet  # the articles that those led to, or lead to
    lost: PageSet  # the articles that there were among those titles
    closed: PageSet  # pages that a changed template has made disambiguation pages, or closed to links


def find_effects(batches: Iterable[Batch], then: Wiki, now: Wiki) -> ChangeEffects:
    titles = sorted({*_unlike(then.catalog, now.catalog), *_unlike(now.catalog, then.catalog)})
    keys = distinct(hash_strings(titles))
    reached = [
        pick(wiki.catalog.articles.key, wiki.catalog.resolve(titles, wiki.site)) for wiki in (then, now)
    ]
    closed = [batch.pages.key[_newly_closed(batch, then.catalog, now.catalog)] for batch in batches]
    return ChangeEffects(
        titles=PageSet(keys),
        reached=PageSet(distinct(np.concatenate(reached))),
        lost=PageSet(keys[find(then.catalog.articles.key, keys) != ABSENT]),
        closed=PageSet(distinct(np.concatenate(closed))),
    )


def find_read_otherwise(batches: Iterable[Batch], then: Wiki, now: Wiki) -> PageSet:
    """Pages whose templates make other links than they did, and those that are translations no longer."""
    old, new = then.catalog.parameters, now.catalog.parameters
    parameters = np.append(
        np.setxor1d(old.linking, new.linking), np.setxor1d(old.counting_as_made, new.counting_as_made)
    )
    keys = [b.pages.key[b.arguments.page[among(b.arguments.parameter, parameters)]] for b in batches]
    keys += [
        b.pages.key[then.catalog.is_translation(b.pages.key) & ~now.catalog.is_translation(b.pages.key)]
        for b in batches
    ]
    return PageSet(distinct(np.concatenate(keys)))


def meanings(catalog: Catalog, title_rows: Array) -> Array:
    """A hash of all that a link to each title leads to, which holds from one catalog to the next."""
    articles, article = catalog.articles, pick(catalog.titles.article, title_rows, ABSENT)
    columns = (articles.key, articles.id, articles.is_disambiguation, articles.is_no_target)
    fragment = hash_strings(pick(catalog.titles.fragment, title_rows, ""))
    return combine(fragment, *(pick(column, article) for column in columns))


def _unlike(one: Catalog, other: Catalog) -> Array:
    def differs(rows: Array) -> Array:
        theirs = find(other.titles.key, one.titles.key[rows])
        return (theirs == ABSENT) | (meanings(one, rows) != meanings(other, theirs))

    return one.titles.view(rows_where(differs, len(one.titles))).title


def _newly_closed(batch: Batch, then: Catalog, now: Catalog) -> Array:
    is_list = now.is_disambiguation(batch) & ~then.is_disambiguation(batch)
    return is_list | (now.takes_no_links(batch) & ~then.takes_no_links(batch))
