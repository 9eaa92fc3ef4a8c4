"""The links and redirects that have a #fragment, and whether it is plainly a heading of their target."""

from dataclasses import dataclass

import numpy as np

from wikimend.columnar.arrays import ABSENT, Array
from wikimend.columnar.hashing import combine, hash_strings
from wikimend.columnar.search import among
from wikimend.columnar.table import Table, strings
from wikimend.index.batch import Arguments, Batch, Links
from wikimend.index.outlines import Outlines
from wikimend.index.shards import Shard
from wikimend.index.wiki import Wiki
from wikimend.kinds.broken_section import KIND
from wikimend.site import MAIN
from wikimend.wikitext.html_ids import html_id_of
from wikimend.wikitext.scanner import scan


@dataclass(frozen=True)
class FragmentLinks(Table):
    """Links with a fragment, in page order; then arguments and redirects with one."""

    shard_row: Array
    link: Array  # a row of the batch's links, or of its `argument_links`; ABSENT for a redirect
    start: Array
    end: Array
    target: Array  # ABSENT only where the draft of a new article links to itself
    fragment: Array
    label: Array  # a piped link's wikitext, or a redirect's title; else ""
    is_inward: Array
    names_heading: Array
    is_argument: Array


def find_candidates(shard: Shard, batch: Batch, wiki: Wiki, outlines: Outlines) -> FragmentLinks:
    links = [
        _links(own, shard, batch, wiki, outlines) for own in (batch.links, wiki.catalog.argument_links(batch))
    ]
    return FragmentLinks.concat([*links, _redirects(shard, batch, wiki, outlines)])


def _links(
    every: Links | Arguments, shard: Shard, batch: Batch, wiki: Wiki, outlines: Outlines
) -> FragmentLinks:
    rows = np.flatnonzero(every.fragment != "")
    links, pages, sections = every.take(rows), batch.pages, batch.sections
    target, source = wiki.catalog.targets(links), wiki.catalog.rows_of(batch)[links.page]
    is_inward = (links.title_key == pages.key[links.page]) | ((target == source) & (target != ABSENT))
    # A draft's own headings count, and not those of the page as it was saved.
    html_ids = hash_strings([html_id_of(fragment) for fragment in links.fragment])
    is_own = among(combine(html_ids, links.page), combine(hash_strings(sections.html_id), sections.page))
    names_heading = np.where(is_inward, is_own, outlines.resolve(target, links.fragment) != ABSENT)
    found = FragmentLinks(
        pages.shard_row[links.page],
        rows,
        links.start,
        links.end,
        target,
        links.fragment,
        _labels(links, shard, batch),
        is_inward,
        names_heading,
        is_argument=np.full(len(rows), isinstance(every, Arguments)),
    )
    is_checked = ~KIND.rules.closed_pages(batch, wiki.catalog)[links.page]
    return found.take(is_checked & (is_inward | (target != ABSENT)))


def _labels(links: Links | Arguments, shard: Shard, batch: Batch) -> Array:
    if isinstance(links, Arguments):
        return strings([""] * len(links))
    return strings(np.where(links.piped, batch.labels(shard, links), "").tolist())


def _redirects(shard: Shard, batch: Batch, wiki: Wiki, outlines: Outlines) -> FragmentLinks:
    redirects = batch.redirects.take(batch.redirects.fragment != "")
    target = wiki.catalog.resolve(redirects.title.tolist(), wiki.site)
    redirects, target = redirects.take(target != ABSENT), target[target != ABSENT]
    row_of = {shard.title[row]: row for row in np.flatnonzero(shard.namespace == MAIN).tolist()}
    rows = np.array([row_of[title] for title in redirects.title], np.int64)
    links = [scan(shard.text_of(row), wiki.site, shard.title[row]).links[0] for row in rows]
    return FragmentLinks(
        shard_row=rows,
        link=np.full(len(rows), ABSENT),
        start=np.array([link.start for link in links], np.int64),
        end=np.array([link.end for link in links], np.int64),
        target=target,
        fragment=strings([link.fragment for link in links]),
        label=shard.title[rows],
        is_inward=np.zeros(len(rows), bool),
        names_heading=outlines.resolve(target, redirects.fragment) != ABSENT,
        is_argument=np.zeros(len(rows), bool),
    )
