"""Titles such as "Tolstoy, Lev Nikolayevich" in the order of running text, where editors link them so."""

import re
from dataclasses import dataclass
from typing import Self

import numpy as np

from wikimend.columnar.arrays import ABSENT, Array
from wikimend.columnar.keyed_table import KeyedTable
from wikimend.columnar.table import Table
from wikimend.index.anchors import sense_keys
from wikimend.index.catalog import Titles
from wikimend.learning.out_of_fold import OutOfFoldCounts
from wikimend.site import Site
from wikimend.wikitext.tokens import phrase_keys

FEWEST_LINKED = 3
LEAST_LINKED_SHARE = 0.05  # of the titles that can be reordered so
_INVERTED = re.compile(r"(?P<last>[^,()]+), (?P<first>[^,() ]+)(?P<middle>[^,()]*?)(?: \(.*\))?")
_ORDERS = ("{first} {last}", "{first}{middle} {last}")


@dataclass(frozen=True)
class InvertedTitles(KeyedTable):
    key: Array
    article: Array
    senses: Array  # a column of `sense_keys` for each order

    @classmethod
    def of(cls, titles: Titles, site: Site) -> Self:
        forms = _in_each_order(titles.title.tolist())
        rows = np.fromiter(forms[0], np.int64)
        senses = [sense_keys(phrase_keys(list(own.values()), site), titles.article[rows]) for own in forms]
        return cls(titles.key[rows], titles.article[rows], np.column_stack(senses))


@dataclass(frozen=True)
class ReadingOrders(Table):
    is_used: Array

    @classmethod
    def learn(cls, titles: InvertedTitles, uses: OutOfFoldCounts) -> Self:
        linked = np.zeros(len(_ORDERS))
        for own in titles.in_chunks():
            linked += [(uses.total(senses)[1] > 0)[own.article != ABSENT].sum() for senses in own.senses.T]
        return cls(linked >= max(FEWEST_LINKED, LEAST_LINKED_SHARE * len(titles)))

    def phrases(self, titles: list[str]) -> list[dict[int, str]]:
        """For each order that editors use, the phrases by their places among the titles."""
        return [own for own, is_used in zip(_in_each_order(titles), self.is_used, strict=True) if is_used]


def _in_each_order(titles: list[str]) -> list[dict[int, str]]:
    parts = {row: match.groupdict() for row, match in enumerate(map(_INVERTED.fullmatch, titles)) if match}
    return [{row: order.format_map(parts[row]) for row in parts} for order in _ORDERS]
