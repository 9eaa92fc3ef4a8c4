"""Conventions that differ between wikis and languages, read from the wiki's own pages."""

from collections.abc import Iterable
from dataclasses import dataclass
from string import ascii_lowercase

import numpy as np

from wikimend.columnar.arrays import ABSENT, Array, pick, run_starts
from wikimend.columnar.groups import Groups
from wikimend.columnar.hashing import code_points, combine
from wikimend.columnar.key_ranges import merged
from wikimend.columnar.keyed_table import KeySums
from wikimend.columnar.search import among
from wikimend.columnar.table import Bundle
from wikimend.index.batch import Batch, Links
from wikimend.index.neighbours import name_neighbours, neighbour_keys
from wikimend.learning.out_of_fold import OutOfFoldCounts
from wikimend.wikitext.nodes import MaskType
from wikimend.wikitext.tokens import Shape

FEWEST_OCCURRENCES = 3  # before something counts as a convention
ABUTTING_SHARE = 0.005  # of prose links
CLOSING_SHARE = 0.15  # the most of a page's own words that may stand in or after a reference section
FOOTNOTES_WEIGHT = 5 / 8  # sums exactly. Any section may be a bare template, so citations are better evidence
LINKED_LINES_SHARE = 0.35  # above this, editors do link under that heading, as in a discography


@dataclass(frozen=True)
class Observations(Bundle):
    headings: KeySums  # sections; the evidence that they list sources; their lines; those with a link
    neighbours: OutOfFoldCounts
    trail_letters: KeySums  # by code point
    links: KeySums  # under one key: those in prose; those that abut the next


@dataclass(frozen=True)
class Conventions(Bundle):
    reference_headings: Array
    neighbours: OutOfFoldCounts  # by `neighbour_keys`: pages on which that word stands beside a link
    trail_letters: str  # those that the wiki's text shows to work after a link's brackets
    abuts_links: bool  # whether editors put one link hard against another

    def reference_sections(self, batch: Batch) -> Array:
        """Which of a batch's sections list sources or further reading, or lie inside one that does."""
        inside = among(batch.sections.key, self.reference_headings) & (batch.sections.level > 0)
        for _ in range(batch.sections.level.max(initial=0)):
            inside |= pick(inside, batch.sections.parent)
        return inside


def observe_conventions(batch: Batch) -> Observations:
    links = batch.links.take(batch.links.in_prose)
    letters = code_points("".join(letter for trail in links.trail.tolist() for letter in set(trail)))
    abutting = np.count_nonzero(links.stop[:-1] == links.first[1:])
    return Observations(
        headings=_section_uses(batch),
        neighbours=_neighbours(batch, links.take(links.stop > links.first)),
        trail_letters=KeySums.of(letters, np.ones(len(letters))),
        links=KeySums(np.zeros(1, int), np.array([[len(links), abutting]], float)),
    )


def gather_observations(parts: Iterable[Observations]) -> Observations:
    return merged(list(parts))


def learn_conventions(seen: Observations) -> Conventions:
    links, abutting = seen.links.sums[0].tolist()
    return Conventions(
        reference_headings=seen.headings.keys_where(_is_reference_heading),
        neighbours=seen.neighbours,
        trail_letters=_trail_letters(seen.trail_letters),
        abuts_links=abutting >= max(FEWEST_OCCURRENCES, ABUTTING_SHARE * links),
    )


def _neighbours(batch: Batch, links: Links) -> OutOfFoldCounts:
    sides = name_neighbours(batch, links.first, links.stop)
    present = np.concatenate(sides) != ABSENT
    keys, page = np.concatenate(neighbour_keys(batch, *sides))[present], np.tile(links.page, 2)[present]
    once = Groups(combine(keys, page)).first
    return OutOfFoldCounts.of(keys[once], batch.pages.fold[page[once]], np.ones(len(once)))


def _trail_letters(counts: KeySums) -> str:
    letters = set(map(chr, counts.keys_where(lambda trails: trails >= FEWEST_OCCURRENCES)))
    # Wherever one of a to z works, all do; other letters must each be seen.
    return "".join(sorted(letters | set(ascii_lowercase) if letters & set(ascii_lowercase) else letters))


def _is_reference_heading(
    sections: Array, listing_sources: Array, lines: Array, linked_lines: Array
) -> Array:
    return (2 * listing_sources >= sections) & (linked_lines <= LINKED_LINES_SHARE * lines)


def _section_uses(batch: Batch) -> KeySums:
    """A section lists sources if it closes its page, and holds citations or just the page's footnotes."""
    tokens, sections = batch.tokens, batch.sections
    first = np.flatnonzero(run_starts(batch.layout.line))
    stop = np.append(first[1:], len(tokens))[: len(first)]
    section = batch.section_of(first)

    def lines_with(flags: Array) -> Array:
        return tokens.count(flags, first, stop) > 0

    def by_section(values: Array) -> Array:
        return np.bincount(section, values, len(sections))

    is_item, words = batch.layout.in_list[first], tokens.words_in(first, stop)
    is_text = is_item | (words > 0)
    has_link = np.isin(np.arange(len(first)), batch.layout.line[batch.links.first[batch.links.in_prose]])
    has_year = lines_with((tokens.shape == Shape.NUMBER) & (tokens.letters == 4))
    has_template, has_note = (
        lines_with(tokens.is_mask(MaskType.TEMPLATE)),
        lines_with(tokens.is_mask(MaskType.REFERENCE)),
    )
    has_address = lines_with(tokens.is_mask(MaskType.EXTERNAL))
    names_work = has_year & lines_with(batch.layout.in_italics | (batch.layout.quoted_words > 0))
    cites = (has_address & (is_item | (words < 4))) | (
        is_item & ~has_link & (names_work | (has_template & (words == 0)))
    )
    lines = by_section(is_text | cites)
    page_has_notes = (np.bincount(sections.page, by_section(has_note), len(batch.pages)) > 0)[sections.page]
    holds_notes = (lines == 0) & (by_section(has_note | has_template) > 0) & page_has_notes
    holds_citations = (lines > 0) & (2 * by_section(cites) >= lines)
    evidence = np.maximum(holds_citations, FOOTNOTES_WEIGHT * holds_notes)
    lists_sources = evidence * _closes_page(sections.page, by_section(words * ~cites))
    top = np.flatnonzero((sections.level > 0) & (sections.parent == ABSENT))
    return KeySums.of(
        sections.key[top], np.ones(len(top)), lists_sources[top], lines[top], by_section(has_link)[top]
    )


def _closes_page(page: Array, words: Array) -> Array:
    pages = Groups(page)
    total = pages.sum(words)[pages.of_row]
    return total - pages.earlier(words.astype(np.int64)) <= CLOSING_SHARE * total
