"""The bulleted lists of links under headings, and which headings the wiki uses for "See also"."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self

import numpy as np

from wikimend.columnar.arrays import ABSENT, Array, in_chunks, pick, run_starts
from wikimend.columnar.blocks import distinct_of
from wikimend.columnar.groups import Groups
from wikimend.columnar.hashing import combine
from wikimend.columnar.keyed_table import KeySums
from wikimend.columnar.search import among
from wikimend.columnar.table import Bundle, Table
from wikimend.index.batch import Batch
from wikimend.index.vectors import Profiles
from wikimend.wikitext.tokens import Shape

FEWEST_LISTS = 5  # different ones, before a heading is a convention
SERIES = 10  # pages with the very same list
LONGEST_LIST = 8  # items, on average
LEAST_LINKED = 0.4  # of the lines; the rest may be external links
LEAST_BARE = 0.3  # of the linked items; the rest may have a description
MOST_NUMBERED = 0.2  # of the linked items. Years and amounts beside the links make it a list of facts
MOST_AFTER = 0.2  # of a page's running text
MOST_OF_A_TYPE = 0.5  # of the pages with that heading, unless the wiki itself is mostly of that type
SHARE_UNIT = 2**20  # shares are summed as whole numbers, which is exact in any order
MOST_SHARED = 0.1  # of a heading's pages, that also have the wiki's commonest such heading


@dataclass(frozen=True)
class Lines(Table):
    """Every line of a batch."""

    first: Array
    stop: Array  # past its newline
    section: Array
    is_item: Array
    link: Array  # that a bulleted item opens with, or ABSENT

    @classmethod
    def of(cls, batch: Batch) -> Self:
        tokens, links = batch.tokens, batch.links
        first = np.flatnonzero(run_starts(batch.layout.line))
        rows = np.flatnonzero(links.in_prose & batch.layout.in_list[links.first])
        opening = first[batch.layout.line[links.first[rows]]]
        is_content = tokens.is_word | (tokens.shape >= Shape.MASK)
        rows = rows[tokens.is_any("*")[opening] & (tokens.count(is_content, opening, links.first[rows]) == 0)]
        link = np.full(len(first), ABSENT)
        link[batch.layout.line[links.first[rows]]] = rows
        stop = np.append(first[1:], len(tokens))[: len(first)]
        return cls(first, stop, batch.section_of(first), batch.layout.in_list[first], link)


@dataclass(frozen=True)
class Lists(Table):
    """A row for each section that has items."""

    heading: Array
    page: Array  # its key
    article_type: Array
    content: Array  # a key of what it links to
    lines: Array
    linked: Array
    bare: Array
    numbered: Array
    text_after: Array  # a share of the page

    def copy_keys(self) -> Array:
        """The same for a list that is copied to a series of pages."""
        return combine(self.heading, np.where(self.linked > 0, self.content, self.page))


@dataclass(frozen=True)
class SeeAlsoLists(Bundle):
    headings: Array  # keys
    copied: Array  # sorted keys of the pages whose list is the same on a whole series, and so not their own


def observe_lists(batch: Batch, profiles: Profiles) -> Lists:
    tokens, sections, lines = batch.tokens, batch.sections, Lines.of(batch)
    is_linked, is_number = lines.link != ABSENT, tokens.shape == Shape.NUMBER
    after_link = np.where(is_linked, pick(batch.links.stop, lines.link), lines.stop)
    words = tokens.words_in(lines.first, lines.stop)

    def by_section(values: Array) -> Array:
        return np.bincount(lines.section, values, len(sections))

    content = np.zeros(len(sections), np.uint64)
    np.add.at(content, lines.section[is_linked], batch.links.title_key[lines.link[is_linked]])
    prose, pages = by_section(words * ~lines.is_item), Groups(sections.page)
    total = pages.sum(prose)[pages.of_row]
    return Lists(
        heading=sections.key,
        page=batch.pages.key[sections.page],
        article_type=profiles.article_type[sections.page],
        content=content,
        lines=by_section(lines.is_item | (words > 0)),
        linked=by_section(is_linked),
        bare=by_section(is_linked & (tokens.words_in(after_link, lines.stop) == 0)),
        numbered=by_section(tokens.count(is_number, after_link, lines.stop) > 0),
        text_after=(total - pages.earlier(prose.astype(np.int64)) - prose) / np.maximum(total, 1),
    ).take((sections.level > 0) & (by_section(lines.is_item) > 0))


def learn_lists(observed: Iterable[Lists], profiles: Profiles) -> SeeAlsoLists:
    once = Lists.pooled(map(_first_copies, Lists.in_key_ranges(observed, Lists.copy_keys)))
    headings = KeySums.merge(map(_sums_by_heading, once.in_chunks()))
    keys = headings.keys_where(_may_be_see_also)
    lists, uses = headings.at(keys)[:2]
    is_general = ~among(keys, _headings_of_a_type(once, KeySums.of(keys, lists), profiles))
    keys = _synonyms(keys[is_general][np.argsort(-uses[is_general], kind="stable")], observed)
    pieces = Lists.in_key_ranges((own.take(among(own.heading, keys)) for own in observed), Lists.copy_keys)
    return SeeAlsoLists(keys, distinct_of(map(_pages_of_series, pieces)))


def _first_copies(lists: Lists) -> Lists:
    lists = lists.take(np.lexsort((lists.text_after, lists.page)))  # a fixed order, however sharded
    return lists.take(Groups(lists.copy_keys()).first)


def _pages_of_series(lists: Lists) -> Array:
    copies = Groups(lists.copy_keys())
    return lists.page[copies.sizes[copies.of_row] >= SERIES]


def _sums_by_heading(own: Lists) -> KeySums:
    columns = (
        own.linked > 0,
        own.lines,
        own.linked,
        own.bare,
        own.numbered,
        np.rint(own.text_after * SHARE_UNIT),
    )
    return KeySums.of(own.heading, np.ones(len(own)), *columns)


def _may_be_see_also(*sums: Array) -> Array:
    """Such a list closes an article, and holds a few links with no figures beside them."""
    lists, uses, lines, linked, bare, numbered, text_after = sums
    return (
        (uses >= FEWEST_LISTS)
        & (linked <= LONGEST_LIST * uses)
        & (linked >= LEAST_LINKED * lines)
        & (bare >= LEAST_BARE * linked)
        & (numbered <= MOST_NUMBERED * linked)
        & (text_after <= MOST_AFTER * SHARE_UNIT * lists)
    )


def _headings_of_a_type(lists: Lists, headings: KeySums, profiles: Profiles) -> Array:
    """Those that belong to one type of article, as "Members" does to bands."""
    pairs = KeySums.tally(combine(own.heading, own.article_type) for own in lists.in_chunks())
    types = KeySums.tally(in_chunks(profiles.article_type))

    def typed(own: Lists) -> Array:
        own = own.take(among(own.heading, headings.key) & (own.article_type != 0))
        share = pairs.at(combine(own.heading, own.article_type))[0] / headings.at(own.heading)[0]
        usual = types.at(own.article_type)[0] / max(len(profiles.article_type), 1)
        return own.heading[share > np.maximum(MOST_OF_A_TYPE, 2 * usual)]

    return distinct_of(map(typed, lists.in_chunks()))


def _synonyms(keys: Array, observed: Iterable[Lists]) -> Array:
    """The first heading, and those that stand in its place. One beside it means something else."""

    def counted(lists: Lists) -> KeySums:
        lists = lists.take(among(lists.heading, keys))
        is_usual = among(lists.heading, keys[:1])
        is_beside = among(lists.page, lists.page[is_usual]) & ~is_usual
        return KeySums.of(lists.heading, np.ones(len(lists)), is_beside)

    return KeySums.merge(map(counted, observed)).keys_where(
        lambda lists, beside: beside <= MOST_SHARED * lists
    )
