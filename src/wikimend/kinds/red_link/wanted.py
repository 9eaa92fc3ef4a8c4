"""The most linked red titles that have no article under any name."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from wikimend.columnar.arrays import Array
from wikimend.columnar.groups import Groups
from wikimend.columnar.hashing import combine, hash_strings
from wikimend.columnar.keyed_table import KeySums
from wikimend.columnar.table import Table, strings
from wikimend.index.batch import Batch
from wikimend.kinds.findings import Findings
from wikimend.kinds.red_link.links import RedLinks
from wikimend.kinds.red_link.names import Names
from wikimend.kinds.red_link.spelling import folded

MOST_WANTED = 20
HAS_ARTICLE = 0.5  # the score from which a title is taken for another name of an article


@dataclass(frozen=True)
class WantedLinks(Table):
    name: Array  # the key that a title shares with its other spellings
    title: Array
    page: Array


@dataclass(frozen=True)
class WantedPages(Table):
    titles: Array  # one a line
    pages: Array


def find_wanted(batch: Batch, red: RedLinks, found: Findings, names: Names) -> WantedLinks:
    if names.is_partial[0]:
        return WantedLinks(hash_strings([]), strings([]), hash_strings([]))
    page = batch.pages.key[batch.links.page[red.link]]
    mended = combine(found.hashes("page"), found.start)[found.score >= HAS_ARTICLE]
    is_wanted = ~np.isin(combine(page, batch.links.start[red.link]), mended)
    return WantedLinks(hash_strings(folded(red.title.tolist())), red.title, page).take(is_wanted)


def most_wanted(parts: Iterable[WantedLinks]) -> WantedPages:
    """A page counts once for a name, however it spells it."""
    names = (part.name[Groups(combine(part.name, part.page)).first] for part in parts)
    counted = KeySums.tally(names)
    best = _commonest(KeySums.concat(map(_commonest, counted.in_chunks())))
    spellings: dict[int, Counter[str]] = defaultdict(Counter)
    for part in parts:
        own = part.take(np.isin(part.name, best.key))
        for name, title in zip(own.name.tolist(), own.title, strict=True):
            spellings[name][title] += 1
    uses = (spellings[key] for key in best.key.tolist())
    titles = [sorted(sorted(each), key=each.__getitem__, reverse=True) for each in uses]
    return WantedPages(strings(["\n".join(each) for each in titles]), best.sums[:, 0].astype(np.int64))


def _commonest(counts: KeySums) -> KeySums:
    return counts.take(np.argsort(-counts.sums[:, 0], kind="stable")[:MOST_WANTED])
