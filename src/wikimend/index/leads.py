"""Each article's opening words, which tell a reviewer what it is about."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from wikimend.columnar.arrays import Array, run_starts
from wikimend.columnar.groups import Groups
from wikimend.columnar.keyed_table import KeyedTable
from wikimend.columnar.table import strings
from wikimend.index.batch import Batch
from wikimend.index.shards import Shard
from wikimend.site import Site
from wikimend.wikitext.plain import plain_text
from wikimend.wikitext.tokens import phrase_keys

FEWEST_WORDS = 4
LONGEST_SOURCE = 1500  # characters of wikitext
LONGEST_LEAD = 240  # characters shown
BOLD = re.compile(r"'''+([^'\n][^\n]{0,80}?)'''")


@dataclass(frozen=True)
class Leads(KeyedTable):
    """Of a batch, or in the catalog's order. Few are ever shown, so they become plain text only then."""

    key: Array
    wikitext: Array

    def plain(self, article: int, site: Site) -> str:
        text = " ".join(plain_text(self.view(np.array([article])).wikitext[0], site).split())
        return text if len(text) <= LONGEST_LEAD else text[: LONGEST_LEAD - 1].rstrip() + "…"

    def have_bold_name(self, articles: Array, phrases: Array, site: Site) -> Array:
        """Whether each article's lead has the phrase of that key as one of its bold names."""
        bold = [BOLD.findall(text) for text in self.view(articles).wikitext]
        owner = np.repeat(np.arange(len(bold)), [len(own) for own in bold]).astype(int)
        keys = phrase_keys([name for own in bold for name in own], site)
        return np.bincount(owner[keys == phrases[owner]], minlength=len(articles)) > 0


def find_openings(shard: Shard, batch: Batch) -> Leads:
    """The first line that has words; one outside lists, where there is any."""
    tokens, first = batch.tokens, np.flatnonzero(run_starts(batch.layout.line))
    stop = np.searchsorted(batch.layout.line, batch.layout.line[first], "right")
    merit = (tokens.words_in(first, stop) >= FEWEST_WORDS) * (2 - batch.layout.in_list[first])
    line = Groups(batch.page_of(first)).best(merit)
    start = np.where(first[line] > 0, tokens.end[first[line] - 1], 0) - batch.pages.origin
    end = np.minimum(tokens.start[stop[line] - 1] - batch.pages.origin, start + LONGEST_SOURCE)
    texts = zip(shard.texts(batch.pages.shard_row), start.tolist(), end.tolist(), strict=True)
    return Leads(batch.pages.key, strings([text[a:b] for text, a, b in texts]))


def gather_leads(parts: Iterable[Leads]) -> Leads:
    return Leads.merge(parts)
