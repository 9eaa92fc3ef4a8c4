"""Learns how a wiki qualifies titles. Links hide a qualifier: [[Dover, Kent|Dover]], but [[printf(3)]]."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import chain
from operator import attrgetter
from typing import Self

import numpy as np

from wikimend.columnar.arrays import ABSENT, Array, pick
from wikimend.columnar.external_sort import Columns, by_key, joined
from wikimend.columnar.groups import Groups
from wikimend.columnar.hashing import combine, hash_strings
from wikimend.columnar.keyed_table import KeyedTable, KeySums
from wikimend.columnar.ranges import expand
from wikimend.columnar.search import find, search
from wikimend.columnar.table import Table
from wikimend.index.batch import Links
from wikimend.site import Site
from wikimend.wikitext.qualifiers import USUAL_STYLE, Reading, readings
from wikimend.wikitext.tokens import phrase_keys

LEAST_SHARE = 0.4  # of a title's links, those that show the name alone
PRIOR_TITLES = 2  # how much a style's habit weighs against one qualifier's


@dataclass(frozen=True)
class Readings(KeyedTable):
    """A row for each way to read a title as a name and a qualifier. All columns are keys."""

    title: Array
    name: Array  # as a phrase
    style: Array
    qualifier: Array

    @classmethod
    def of(cls, titles: Array, site: Site) -> Self:
        found = [(title, each) for title in titles for each in readings(title)]
        names = phrase_keys([each.name for _, each in found], site)
        return cls(hash_strings([title for title, _ in found]), names, *_keys([each for _, each in found]))

    def count(self, links: Links) -> KeySums:
        """By row: the links to that title, and those that show the name alone."""
        link, row = expand(search(self.title, links.title_key), search(self.title, links.title_key + 1))
        return KeySums.of(row, np.ones(len(row)), links.phrase[link] == self.name[row])


@dataclass(frozen=True)
class Qualifiers(Table):
    """How often editors hide what follows a style, and each qualifier in that style. In key order."""

    key: Array
    share: Array

    @classmethod
    def learn(cls, found: Readings, counts: KeySums) -> Self:
        """Each linked title has one vote, so that a navigation box sets no habit."""
        styles = cls._voted(found.style, found.style, counts, prior=cls(hash_strings([]), np.zeros(0)))
        qualifiers = cls._voted(found.qualifier, found.style, counts, prior=styles)
        return cls.pooled(
            piece.take(np.argsort(piece.key))
            for piece in cls.in_key_ranges(chain([styles], qualifiers.in_chunks()), attrgetter("key"))
        )

    @classmethod
    def _voted(cls, keys: Array, styles: Array, counts: KeySums, prior: Self) -> Self:
        def shares(key: Array, style: Array, vote: Array) -> Columns:
            alike = Groups(key)
            usual = pick(prior.share, find(prior.key, style[alike.first]))
            return alike.keys, (alike.sum(vote) + PRIOR_TITLES * usual) / (alike.sizes + PRIOR_TITLES)

        votes = ((keys[c.key], styles[c.key], c.sums[:, 1] / c.sums[:, 0]) for c in counts.in_chunks())
        return cls(*joined(shares(*piece) for piece in by_key(votes)))

    def read(self, titles: Iterable[str]) -> list[Reading]:
        """A title that this wiki does not qualify is all name."""
        chosen = [Reading("", title, "") for title in titles]
        found = [(row, each) for row, whole in enumerate(chosen) for each in readings(whole.name)]
        style, qualifier = (find(self.key, each) for each in _keys([each for _, each in found]))
        share = pick(self.share, np.where(qualifier != ABSENT, qualifier, style))
        share[np.array([each.style == USUAL_STYLE for _, each in found], bool)] = 1
        for at in np.argsort(share, kind="stable")[np.sort(share) >= LEAST_SHARE].tolist():
            chosen[found[at][0]] = found[at][1]  # the likeliest comes last
        return chosen

    def names(self, titles: Iterable[str]) -> list[str]:
        return [each.name for each in self.read(titles)]


def _keys(found: Sequence[Reading]) -> tuple[Array, Array]:
    styles = hash_strings([each.style for each in found])
    return styles, combine(styles, hash_strings([each.qualifier for each in found]))
