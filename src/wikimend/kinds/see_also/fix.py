"""Puts each orphan into the lists of the pages that are related to it."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from wikimend.columnar.arrays import ABSENT, Array
from wikimend.columnar.groups import top_of_each
from wikimend.columnar.ranges import expand
from wikimend.columnar.search import among, find, lookup, search
from wikimend.columnar.table import strings
from wikimend.index.batch import Batch
from wikimend.index.shards import Shard
from wikimend.index.wiki import Wiki
from wikimend.kinds.findings import Findings, LinkChanges
from wikimend.kinds.see_also import KIND
from wikimend.kinds.see_also.item import Item, place_among, write_item
from wikimend.kinds.see_also.lists import Lines, SeeAlsoLists
from wikimend.kinds.see_also.similarity import RelatedPages
from wikimend.messages import reason
from wikimend.wikitext.list_items import is_continued
from wikimend.wikitext.tokens import phrase_keys

MOST_FOR_A_LIST = 3  # new items
LONGEST_LIST = 20  # lines; a longer one is a directory
WORTH_SAYING = 0.2  # a cosine


class _Insertion(NamedTuple):
    token: int  # the newline that it stands before
    start: int
    replacement: str
    before: str  # from the heading on, so that it is saved only to the list that the reviewer saw


def suggest_items(
    shard: Shard, batch: Batch, wiki: Wiki, lists: SeeAlsoLists, related: RelatedPages
) -> Findings:
    lines, catalog = Lines.of(batch), wiki.catalog
    section = _list_of_each_page(batch, lines, lists)
    has_list = np.flatnonzero((section != ABSENT) & ~KIND.rules.closed_pages(batch, catalog))
    articles = catalog.rows_of(batch)[has_list]
    related = related.view(expand(search(related.page, articles), search(related.page, articles + 1))[1])
    related = related.by_orphan()
    page = lookup(articles, has_list, related.page)
    titles = catalog.articles.view(related.orphan).title
    rows = np.flatnonzero(
        ~catalog.is_linked(batch, page, related.orphan, phrase_keys(list(titles), wiki.site))
    )
    rows = rows[top_of_each(page[rows], related.score[rows], MOST_FOR_A_LIST)]
    made = {row: _insertion(titles[row], section[page[row]], shard, batch, lines) for row in rows.tolist()}
    if not (insertions := {row: each for row, each in made.items() if each}):
        return Findings.empty()
    rows, (tokens, starts, replacements, before) = (
        np.array([*insertions]),
        zip(*insertions.values(), strict=True),
    )
    changes = LinkChanges(
        first=np.array(tokens),
        stop=np.array(tokens),
        start=np.array(starts),
        end=np.array(starts),
        target=titles[rows].tolist(),
        section=[""] * len(rows),
        replacement=replacements,
        score=related.score[rows],
        score_if_asked=related.score[rows],
        reasons=[list(_reasons(related, row)) for row in rows.tolist()],
        nth=np.zeros(len(rows), int),
    )
    found = Findings.of(KIND.name, shard, batch, changes)
    return replace(found, before=strings(before), after=strings([""] * len(rows)))


def _list_of_each_page(batch: Batch, lines: Lines, lists: SeeAlsoLists) -> Array:
    """The first section under such a heading that has an item with a link, or ABSENT."""
    sections = batch.sections
    listed = np.unique(lines.section[lines.link != ABSENT])
    listed = listed[among(sections.key[listed], lists.headings) & (sections.level[listed] > 0)]
    listed = listed[find(lists.copied, batch.pages.key[sections.page[listed]]) == ABSENT]
    pages, first = np.unique(sections.page[listed], return_index=True)
    return lookup(pages, listed[first], np.arange(len(batch.pages)), ABSENT)


def _insertion(title: str, section: int, shard: Shard, batch: Batch, lines: Lines) -> _Insertion | None:
    """None where the list is too long, or has no safe place for it."""
    page = batch.sections.page[section]
    text = shard.text_of(batch.pages.shard_row[page])
    own = lines.take(np.arange(*np.searchsorted(lines.section, [section, section + 1])))
    ends = (batch.tokens.start[own.stop - 1] - batch.pages.origin[page]).tolist()  # the heading's comes first
    rows = [n for n in range(1, len(own)) if own.link[n] != ABSENT and not is_continued(text, ends[n - 1])]
    if not rows or own.is_item.sum() > LONGEST_LIST:
        return None
    others = [_item(own.link[n], ends[n - 1] + 1, ends[n], shard, batch) for n in rows]
    place = place_among(title, others)
    above = rows[place - 1] if place else rows[0] - 1
    while is_continued(text, ends[above]):
        above += 1
    before = text[batch.sections.start[section] : ends[above]]
    if place and not _goes_on_after(text[ends[above - 1] + 1 : ends[above]]):
        return None
    replacement = write_item(title, others, batch.pages.link_prefix[page])
    return _Insertion(own.stop[above] - 1, ends[above], replacement, before)


def _goes_on_after(line: str) -> bool:
    """A list ends at a remark, and at a tag that closes what it stands in."""
    return line.startswith("*") and 2 * line.count("</") <= line.count("<")


def _item(link: int, start: int, end: int, shard: Shard, batch: Batch) -> Item:
    text = shard.text_of(batch.pages.shard_row[batch.links.page[link]])
    (written,) = batch.written_links(shard, np.array([link]))
    opening, closing = text[start : batch.links.start[link]], text[batch.links.end[link] : end]
    return Item(opening, written.address.strip(), written.label.strip(), closing)


def _reasons(related: RelatedPages, row: int) -> Iterator[str]:
    yield reason("see-also-unmentioned")
    yield reason("see-also-words", round(100 * float(related.words[row])))
    if related.titles[row] >= WORTH_SAYING:
        yield reason("see-also-titles")
    if related.tags[row] >= WORTH_SAYING:
        yield reason("see-also-tags")
    if related.links_back[row]:
        yield reason("see-also-links-back")
