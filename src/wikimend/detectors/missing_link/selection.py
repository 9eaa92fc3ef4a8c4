"""From scored mentions to the links to suggest: one for each target, at its first fitting mention."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from wikimend.arrays import Array, Groups, among, combine, covered
from wikimend.index.batch import Batch
from wikimend.index.wiki import Wiki
from wikimend.tables import Table

# An earlier mention is passed over when its chance is below this share of the best mention's.
FITTING_SHARE = 0.25
OTHER_WORDS_SHARE = 0.7  # the same, when it uses other words than the best mention


@dataclass(frozen=True)
class Spots(Table):
    """Ranges of tokens, in text order, each with an article that it might link to."""

    page: Array
    first: Array
    stop: Array
    phrase: Array
    target: Array
    sense: Array  # a row of `Names.senses`


class Selection(NamedTuple):
    row: Array
    chance: Array


class _Mention(NamedTuple):
    row: int
    first: int
    stop: int
    phrase: int
    chance: float


def still_open(batch: Batch, wiki: Wiki, spots: Spots) -> Array:
    """Which spots the pages' own links leave free."""
    links, margin = batch.links, _margin(wiki)
    has_target = among(combine(spots.target, spots.page), combine(wiki.catalog.targets(links), links.page))
    has_words = among(combine(spots.phrase, spots.page), combine(links.phrase, links.page))
    prose = links.take(links.in_prose)
    taken = covered(np.maximum(prose.first - margin, 0), prose.stop + margin, len(batch.tokens) + 1)
    return ~has_target & ~has_words & (batch.tokens.count(taken, spots.first, spots.stop) == 0)


def any_of(chances: list[float]) -> float:
    """For chances of being linked here if not earlier: the chance of being linked at all."""
    unlinked = 1.0
    for chance in chances:
        unlinked *= 1 - chance
    return 1 - unlinked


def select(
    wiki: Wiki, spots: Spots, chance: Array, rows: Array, pool: Callable[[list[float]], float]
) -> Selection:
    """Choose among `rows`. The likeliest target takes its words first; `pool` joins its mentions' chances."""
    targets = Groups(combine(spots.target[rows], spots.page[rows]))
    by_target: list[list[_Mention]] = [[] for _ in targets.keys]
    columns = (column[rows].tolist() for column in (spots.first, spots.stop, spots.phrase, chance))
    for group, *mention in zip(targets.of_row.tolist(), rows.tolist(), *columns, strict=True):
        by_target[group].append(_Mention(*mention))
    by_target.sort(key=lambda mentions: (-max(m.chance for m in mentions), mentions[0].row))
    taken, margin = bytearray(int(spots.stop.max(initial=0)) + 1), _margin(wiki)
    chosen, chances = [], []
    for mentions in by_target:
        if free := [m for m in mentions if 1 not in taken[max(m.first - margin, 0) : m.stop + margin]]:
            first = _first_fitting(free)
            taken[first.first : first.stop] = b"\1" * (first.stop - first.first)
            chosen.append(first.row)
            chances.append(pool([m.chance for m in free]))
    return Selection(np.array(chosen, np.int64), np.array(chances, np.float64))


def _first_fitting(mentions: list[_Mention]) -> _Mention:
    best = max(mentions, key=lambda m: m.chance)
    fitting = [
        m
        for m in mentions
        if m.chance >= best.chance * (FITTING_SHARE if m.phrase == best.phrase else OTHER_WORDS_SHARE)
    ]
    return max((m for m in fitting if m.first < fitting[0].stop), key=lambda m: m.chance)


def _margin(wiki: Wiki) -> int:
    """Tokens to keep between two links."""
    return 0 if wiki.habits.abuts_links else 1
