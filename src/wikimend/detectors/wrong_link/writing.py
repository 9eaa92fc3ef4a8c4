"""Points links at other articles, and keeps the words that a reader sees."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from wikimend.arrays import Array, Groups, combine, pick
from wikimend.detectors.findings import Changes, Findings
from wikimend.index.batch import Batch
from wikimend.index.build import Runner
from wikimend.index.shards import Shard
from wikimend.index.store import Parts
from wikimend.index.wiki import PageFiles, Wiki, WikiFiles
from wikimend.suggestion import WRONG_LINK
from wikimend.tables import Table
from wikimend.wikitext.linking import piped_link


@dataclass(frozen=True)
class Repairs(Table):
    """In page order."""

    link: Array
    article: Array
    title: Array  # the row in `Titles` that gives the article the link's name, or ABSENT
    score: Array


@dataclass(frozen=True)
class Silent:
    """The detector of a wiki that gives it nothing to go on."""

    wiki: WikiFiles

    def check(self, run: Runner, pages: PageFiles) -> Parts[Findings]:
        return run.map("Choosing senses", no_repairs, [pages.shards, pages.batches], self.wiki)


def no_repairs(shard: Shard, batch: Batch, wiki: Wiki) -> Findings:
    return write_repairs(shard, batch, wiki, Repairs(*np.empty((4, 0), np.int64)), [])


def write_repairs(
    shard: Shard, batch: Batch, wiki: Wiki, repairs: Repairs, reasons: Sequence[Sequence[str]]
) -> Findings:
    links, titles = batch.links.take(repairs.link), wiki.catalog.titles
    target, section = wiki.catalog.articles.title[repairs.article], pick(titles.fragment, repairs.title, "")
    # A sense that is a section is reached through its redirect, which stays right when the section moves.
    written = np.where(section != "", pick(titles.title, repairs.title, ""), target)
    texts = shard.text[batch.pages.shard_row[links.page]]
    words = [text[a:b] for text, a, b in zip(texts, links.label_start, links.label_end, strict=True)]
    changes = Changes(
        first=links.first,
        stop=links.stop,
        start=links.start,
        end=links.end,
        target=target.tolist(),
        section=section.tolist(),
        replacement=[piped_link(title, "", label) for title, label in zip(written, words, strict=True)],
        score=repairs.score,
        score_if_asked=repairs.score,
        reasons=reasons,
        nth=Groups(combine(links.page, repairs.article)).ranks(),
    )
    return Findings.of(WRONG_LINK, shard, batch, changes)
