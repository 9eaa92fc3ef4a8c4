"""The titles that links name."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from wikimend.columnar.arrays import ABSENT, Array
from wikimend.columnar.table import Table, strings
from wikimend.index.batch import Batch
from wikimend.index.shards import Shard
from wikimend.index.wiki import Wiki
from wikimend.kinds.red_link import KIND
from wikimend.site import Site
from wikimend.wikitext.titles import parse_title

SPARSEST_IDS = 0.002  # articles for each page id, below which most of a wiki's pages are not in its dump
# An import renumbers the pages. But a young wiki has short articles, so it seldom passes both of these.
MOST_RED_SHARE, MOST_RED_EACH = 0.85, 50


@dataclass(frozen=True)
class RedLinks(Table):
    link: Array
    title: Array


def written_title(link: str) -> str:
    return link[2:-2].partition("|")[0].partition("{{!}}")[0]


def link_texts(shard: Shard, batch: Batch, rows: Array) -> list[str]:
    links = batch.links
    texts = shard.texts(batch.pages.shard_row[links.page[rows]])
    spans = zip(texts, links.start[rows].tolist(), links.end[rows].tolist(), strict=True)
    return [text[a:b] for text, a, b in spans]


def named_titles(links: Iterable[str], site: Site) -> list[str]:
    """Empty for a relative link, which names a subpage that is still to be written."""
    written = list(map(written_title, links))
    parsed = {
        each: None if each.lstrip().startswith(("/", "../")) else parse_title(each, site)
        for each in set(written)
    }
    return [title.name if (title := parsed[each]) else "" for each in written]


def find_red_links(shard: Shard, batch: Batch, wiki: Wiki) -> RedLinks:
    links, catalog = batch.links, wiki.catalog
    is_red = catalog.title_rows(links.title_key, links.variant_key) == ABSENT
    rows = np.flatnonzero(is_red & ~KIND.rules.closed_pages(batch, catalog)[links.page])
    titles = strings(named_titles(link_texts(shard, batch, rows), wiki.site))
    return RedLinks(rows, titles).take(titles != "")


def is_partial(batches: Iterable[Batch], wiki: Wiki) -> bool:
    """Whether this is a few pages out of a large wiki. What they link to may well exist there."""
    ids = wiki.catalog.articles.id
    counts = [(np.count_nonzero(wiki.catalog.targets(b.links) == ABSENT), len(b.links)) for b in batches]
    red, links = np.array(counts).sum(axis=0)
    has_sparse_ids = len(ids) < SPARSEST_IDS * ids.max(initial=0) and 2 * red > links > len(ids)
    return bool(has_sparse_ids or (red > MOST_RED_SHARE * links and red > MOST_RED_EACH * len(ids)))
