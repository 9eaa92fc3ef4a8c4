"""The sections of every article. Only the kinds that need this table ask for it."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from wikimend.columnar.arrays import ABSENT, Array, in_chunks, pick, rolled
from wikimend.columnar.arrow import utf8_of
from wikimend.columnar.blocks import in_blocks, row_blocks
from wikimend.columnar.external_sort import by_key, in_order, joined
from wikimend.columnar.hashing import combine, hash_strings
from wikimend.columnar.keyed_table import KeyedTable
from wikimend.columnar.ranges import expand, places
from wikimend.columnar.search import find
from wikimend.columnar.sorting import order_of
from wikimend.columnar.table import Bundle, strings
from wikimend.index.batch import Batch
from wikimend.index.texts import Texts
from wikimend.index.wiki import Index, Wiki
from wikimend.messages import reason
from wikimend.pipeline.runner import Build
from wikimend.pipeline.store import Artifact
from wikimend.site import Site
from wikimend.wikitext.html_ids import html_id_of
from wikimend.wikitext.plain import plain_text

LONGEST_SOURCE = 1200  # characters of wikitext
LONGEST_OPENING = 140  # characters shown
_HEADING_LINE = re.compile(r"^=.*", re.MULTILINE)
_CUT_SHORT = re.compile(r"(?:\{\{|\[\[|<ref|<!--).*")
_LIST_MARKS = re.compile(r"^[*#:;]+", re.MULTILINE)
_SHOWN_TEMPLATE = re.compile(r"\{\{(?!\s*(?:anchors?\s*\||[!=]\}\}))", re.IGNORECASE)


@dataclass(frozen=True)
class Outline(KeyedTable):
    """By article, then in page order. An article's first row is its lead."""

    article: Array
    start: Array
    end: Array  # where the next heading of any level starts
    level: Array
    key: Array  # of the heading's words
    parent: Array  # a row, or ABSENT


@dataclass(frozen=True)
class ListedSections(Outline):
    """Parents count within the page as yet."""

    html_id_key: Array
    name: Array


class Section(NamedTuple):
    """A section as a reader meets it."""

    heading: str
    fragment: str  # what a link to it has after the #
    opening: str
    is_linkable: bool  # a template in the heading adds to its HTML id, and we cannot tell what

    def introduction(self) -> str:
        """A reason that shows a reviewer where the link would land."""
        return reason("section-begins", self.opening) if self.opening else reason("section-has-no-text")


@dataclass(frozen=True)
class Outlines(Bundle):
    sections: Outline
    first: Array  # for each article, and one past the last
    html_id_keys: Array  # sorted, of an article with an HTML id
    html_id_rows: Array
    heading_keys: Array  # sorted, with repeats
    names: Array  # every heading and HTML id in UTF-8, since few are ever decoded
    name_bounds: Array

    def resolve(self, articles: Array, fragments: Sequence[str] | Array) -> Array:
        """The section that each fragment names exactly, or ABSENT."""
        keys = combine(hash_strings([html_id_of(fragment) for fragment in fragments]), articles)
        return pick(self.html_id_rows, find(self.html_id_keys, keys), ABSENT)

    def headings_in(self, articles: Array) -> Array:
        return self.first[articles + 1] - self.first[articles] - 1

    def rows_of(self, articles: Array) -> Array:
        """Their sections, less the leads."""
        return expand(self.first[articles] + 1, self.first[articles + 1])[1]

    def uses_of(self, keys: Array) -> Array:
        """How many of the wiki's headings have these words."""
        return np.searchsorted(self.heading_keys, keys, "right") - np.searchsorted(self.heading_keys, keys)

    def name(self, row: int) -> tuple[str, str]:
        """A section's heading and its HTML id."""
        name = self.names[self.name_bounds[row] : self.name_bounds[row + 1]].tobytes().decode()
        heading, _, html_id = name.partition("\n")
        return heading, html_id

    def read(self, row: int, wiki: Wiki, texts: Texts) -> Section:
        sections = self.sections
        text = texts.get(wiki.catalog.articles.title[sections.article[row]]) or ""
        # A section may go straight into its first subsection.
        has_child = row + 1 < len(sections) and sections.parent[row + 1] == row
        span = (sections.start[row], sections.end[row + has_child])
        return read_section(text, span, *self.name(row), wiki.site)


def read_section(text: str, span: tuple[int, int], heading: str, html_id: str, site: Site) -> Section:
    start, end = span
    line, _, body = text[start : min(end, start + LONGEST_SOURCE)].partition("\n")
    # A heading's own underscores are kept, so that the link reads like it.
    fragment = heading if html_id_of(heading) == html_id else html_id.replace("_", " ")
    return Section(heading, fragment, _opening(body, site), bool(heading) and not has_shown_template(line))


def has_shown_template(heading_line: str) -> bool:
    return _SHOWN_TEMPLATE.search(heading_line) is not None


def outlines_of(build: Build, index: Index) -> Artifact[Outlines]:
    listed = build.reduce("Listing sections", list_sections, [index.pages.batches], index.wiki)
    return build.run("Listing sections", gather_outlines, listed, index.wiki)


def list_sections(batches: Iterable[Batch], wiki: Wiki) -> ListedSections:
    return ListedSections.merge(_listed(batch, wiki) for batch in batches)


def gather_outlines(listed: ListedSections, wiki: Wiki) -> Outlines:
    first = in_blocks(listed.article.searchsorted, len(wiki.catalog.articles) + 1)
    parent = in_blocks(
        lambda at: np.where(
            listed.parent[at] == ABSENT, ABSENT, listed.parent[at] + first[listed.article[at]]
        ),
        len(listed),
    )
    headed = (at[listed.level[at] > 0] for at in row_blocks(len(listed)))
    pieces = by_key((listed.html_id_key[rows], rows) for rows in headed)
    keys, rows = joined((keys[order := order_of(keys)], rows[order]) for keys, rows in pieces)
    sections = Outline(listed.article, listed.start, listed.end, listed.level, listed.key, parent)
    return Outlines(
        sections, first, keys, rows, in_order(in_chunks(listed.key)), *utf8_of(listed.arrow("name"))
    )


def section_places(batch: Batch) -> Array:
    """Each section's number within its page; the lead's is 0."""
    return places(np.bincount(batch.sections.page, minlength=len(batch.pages)))


def section_ends(batch: Batch) -> Array:
    sections, pages = batch.sections, batch.pages
    page_ends = batch.tokens.start[pages.stop_token - 1] - pages.origin
    return np.where(rolled(sections.level, -1) > 0, rolled(sections.start, -1), page_ends[sections.page])


def _listed(batch: Batch, wiki: Wiki) -> ListedSections:
    own, article = batch.sections, wiki.catalog.rows_of(batch)[batch.sections.page]
    parent = pick(section_places(batch), own.parent, ABSENT)
    names = strings(
        [f"{heading}\n{html_id}" for heading, html_id in zip(own.heading, own.html_id, strict=True)]
    )
    keys = combine(own.hashes("html_id"), article)
    return ListedSections(article, own.start, section_ends(batch), own.level, own.key, parent, keys, names)


def _opening(wikitext: str, site: Site) -> str:
    source = _LIST_MARKS.sub("", _HEADING_LINE.sub("", wikitext)).partition("{|")[0]
    text = _CUT_SHORT.sub("", plain_text(source, site)).strip()
    return text if len(text) <= LONGEST_OPENING else text[: LONGEST_OPENING - 1].rstrip() + "…"
