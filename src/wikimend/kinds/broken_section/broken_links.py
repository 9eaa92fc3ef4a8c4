"""Judges each candidate by the page that it points into, reading every such page once."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby
from typing import NamedTuple

import numpy as np

from wikimend.columnar.arrays import ABSENT, Array
from wikimend.columnar.table import Table, strings
from wikimend.index.shards import Shard
from wikimend.kinds.broken_section.candidates import FragmentLinks
from wikimend.kinds.broken_section.repairs import SURE, Repair, RepairFinder, TargetReader
from wikimend.kinds.broken_section.target_page import TargetPage
from wikimend.messages import joined_reasons, reason
from wikimend.wikitext.plain import plain_text

MOST_EMBEDDED = 100  # articles looked into for one page


@dataclass(frozen=True)
class BrokenLinks(Table):
    """Candidates whose fragment is not found, in their order, each with its repair."""

    candidate: Array
    score: Array
    target: Array
    heading: Array  # "" for the whole article
    fragment: Array
    reasons: Array  # from `joined_reasons`
    # What might yet supply the fragment, one a line: templates that open a line, or fill a section.
    block_templates: Array
    filling_templates: Array


class _BrokenLink(NamedTuple):
    candidate: int
    repair: Repair
    reasons: str
    block_templates: str
    filling_templates: str


def find_broken_links(shard: Shard, candidates: FragmentLinks, reader: TargetReader) -> BrokenLinks:
    wiki, texts = reader.wiki, reader.texts

    def title_of(row: int) -> str:
        is_inward, source = candidates.is_inward[row], candidates.shard_row[row]
        return shard.title[source] if is_inward else wiki.catalog.articles.title[candidates.target[row]]

    found: list[_BrokenLink] = []
    for title, group in groupby(
        sorted(np.flatnonzero(~candidates.names_heading).tolist(), key=title_of), title_of
    ):
        rows = list(group)
        # A draft is not among the wiki's texts.
        is_inward = candidates.is_inward[rows[0]]
        text = shard.text_of(candidates.shard_row[rows[0]]) if is_inward else texts.get(title) or ""
        page = reader.target_page(title, text)
        found += _judge(
            page, {row: (candidates.fragment[row], candidates.label[row]) for row in rows}, reader
        )
    return _table(sorted(found, key=lambda each: each.candidate))


def _judge(
    page: TargetPage, links: dict[int, tuple[str, str]], reader: TargetReader
) -> Iterator[_BrokenLink]:
    """`links` holds each candidate's fragment and label."""
    missing = [
        fragment for fragment in {fragment for fragment, _ in links.values()} if not page.may_have(fragment)
    ]
    missing = _not_embedded(missing, page, reader) if missing else []
    if not missing:
        return
    finder, gone = RepairFinder(page, reader), set(missing)
    repairs = {
        (fragment, label): finder.repair(fragment, plain_text(label, page.site))
        for fragment, label in set(links.values())
        if fragment in gone
    }
    block = "\n".join(page.block_templates)
    filling = "\n".join(name for name, fills in page.block_templates.items() if fills)
    for row, (fragment, label) in links.items():
        if (repair := repairs.get((fragment, label))) is None:
            continue
        reasons = [reason("broken-section-missing", page.title, fragment), repair.reason]
        reasons += [repair.section.introduction()] if repair.section else []
        if repair.score >= SURE:
            yield _BrokenLink(row, repair, joined_reasons(reasons), "", "")
        elif not page.is_generated and not page.is_named_by_a_template(fragment):
            yield _BrokenLink(row, repair, joined_reasons(reasons), block, filling)


def _not_embedded(fragments: list[str], page: TargetPage, reader: TargetReader) -> list[str]:
    """Leaves out the HTML ids of articles that a template may show within this one."""
    catalog = reader.wiki.catalog
    articles = catalog.resolve(page.embedded_titles, page.site)
    for title in catalog.articles.title[np.unique(articles[articles != ABSENT])[:MOST_EMBEDDED]]:
        text = reader.texts.get(title) or ""
        spaced = text.replace("_", " ")
        if any(fragment in spaced for fragment in fragments):  # most are only named, and need no scan
            embedded = reader.target_page(title, text)
            fragments = [fragment for fragment in fragments if not embedded.has(fragment)]
    return fragments


def _table(found: list[_BrokenLink]) -> BrokenLinks:
    sections = [each.repair.section for each in found]
    return BrokenLinks(
        candidate=np.array([each.candidate for each in found], np.int64),
        score=np.array([each.repair.score for each in found], np.float64),
        target=strings([each.repair.target for each in found]),
        heading=strings([section.heading if section else "" for section in sections]),
        fragment=strings([section.fragment if section else "" for section in sections]),
        reasons=strings([each.reasons for each in found]),
        block_templates=strings([each.block_templates for each in found]),
        filling_templates=strings([each.filling_templates for each in found]),
    )
