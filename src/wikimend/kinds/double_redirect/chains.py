"""Follows every redirect to its end."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from wikimend.columnar.arrays import ABSENT, Array
from wikimend.columnar.blocks import in_blocks, row_blocks
from wikimend.columnar.external_sort import Columns, spilled_zeros
from wikimend.columnar.hashing import hash_strings
from wikimend.columnar.search import find
from wikimend.columnar.table import Table
from wikimend.index.batch import Batch
from wikimend.index.wiki import Wiki


@dataclass(frozen=True)
class ChainEnds(Table):
    """A row for each of the catalog's titles."""

    article: Array  # ABSENT for a loop, and for a chain that leaves the articles
    with_fragment: Array  # the first title on the way that has one
    is_loop: Array
    is_dead: Array  # it ends at a missing article


def follow_redirects(batches: Iterable[Batch], wiki: Wiki) -> ChainEnds:
    titles = wiki.catalog.titles
    onward, leads_on, leads_nowhere = _steps(batches, wiki)
    has_fragment = in_blocks(lambda rows: titles.fragment[rows] != "", len(titles))
    last = _ends(onward)
    return ChainEnds(
        article=in_blocks(lambda rows: titles.article[last[rows]], len(titles)),
        with_fragment=_ends(
            in_blocks(lambda rows: np.where(has_fragment[rows], rows, onward[rows]), len(titles))
        ),
        is_loop=leads_on[last],
        is_dead=leads_nowhere[last],
    )


def _steps(batches: Iterable[Batch], wiki: Wiki) -> Columns:
    """For each title, the next on its way or itself; whether there is a next; whether that is missing."""
    titles = wiki.catalog.titles
    onward, (leads_on, leads_nowhere) = spilled_zeros(len(titles), np.int64), np.zeros((2, len(titles)), bool)
    for rows in row_blocks(len(titles)):
        onward[rows] = rows
    for redirects in (batch.redirects for batch in batches):
        rows = find(titles.key, hash_strings(redirects.title))
        targets = wiki.catalog.typed_rows(redirects.target.tolist(), wiki.site)
        onward[rows], leads_on[rows] = np.where(targets != ABSENT, targets, rows), targets != ABSENT
        leads_nowhere[rows] = (targets == ABSENT) & (redirects.target != "")
    return onward, leads_on, leads_nowhere


def _ends(onward: Array) -> Array:
    """Each round doubles the steps taken, so a long chain or a loop costs a few rounds."""
    for _ in range(len(onward).bit_length()):
        onward = _twice(onward)
    return onward


def _twice(onward: Array) -> Array:
    return in_blocks(lambda rows: onward[onward[rows]], len(onward))
