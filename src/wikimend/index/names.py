"""The anchor dictionary: every phrase that may name an article, and where such phrases stand in a text."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import IntFlag

import numpy as np

from wikimend.arrays import ABSENT, Array, Groups, combine, expand, find, pick, top_of_each
from wikimend.index.batch import Batch
from wikimend.index.catalog import Catalog
from wikimend.learning.tally import Tally
from wikimend.site import Site
from wikimend.tables import Bundle, Table
from wikimend.wikitext.titles import without_qualifier
from wikimend.wikitext.tokens import Shape, Tokens, phrase_spans

LONGEST_NAME = 31  # tokens: one bit for each length
MOST_TARGETS = 10  # for one phrase
MOST_ENDINGS = 3
FEWEST_USES_OF_AN_ENDING = 2
_UNPUNCTUATED = re.compile(r'[/()"]')


class Origin(IntFlag):
    """Why a phrase is taken for a name, besides being some link's label."""

    TITLE = 1
    REDIRECT = 2
    SHORTENED = 4  # a title or redirect less its qualifier, its parent page or its punctuation
    INFLECTED = 8  # one of those with an ending


@dataclass(frozen=True)
class Senses(Table):
    """A row for each phrase and article that it may name, in phrase order."""

    phrase: Array
    target: Array
    origin: Array
    title: Array  # the row in `Titles` that it comes from, or ABSENT
    capitals: Array  # how many words after the first are capitalised in that title
    head: Array
    length: Array


@dataclass(frozen=True)
class Mentions(Table):
    """Ranges of tokens that are a known phrase, in text order. They may overlap."""

    first: Array
    stop: Array
    phrase: Array


@dataclass(frozen=True)
class Names(Bundle):
    senses: Senses
    # By `sense_keys`: pages that link it in prose; that link it anywhere; that link it to a section.
    uses: Tally
    heads: Array
    lengths_by_head: Array  # bit n is set if a phrase of n tokens has this head

    def mentions(self, tokens: Tokens) -> Mentions:
        starts = np.flatnonzero(tokens.shape <= Shape.SYMBOL)  # never the last token, which is a newline
        lengths = pick(self.lengths_by_head, find(self.heads, tokens.phrase_keys(starts, starts + 2)))
        at, length = _set_bits(lengths)
        first = np.concatenate([starts, starts[at]])
        stop = np.minimum(np.concatenate([starts + 1, starts[at] + length]), len(tokens))
        found = Mentions(first, stop, tokens.phrase_keys(first, stop))
        found = found.take(np.flatnonzero(find(self.senses.phrase, found.phrase) != ABSENT))
        found = found.take(tokens.count(tokens.shape > Shape.SYMBOL, found.first, found.stop) == 0)
        return found.take(np.lexsort((found.stop, found.first)))

    def senses_of(self, phrases: Array) -> tuple[Array, Array]:
        """Pairs of a position among the phrases and a row of `senses`."""
        known = self.senses.phrase
        return expand(np.searchsorted(known, phrases), np.searchsorted(known, phrases, "right"))


def sense_keys(phrases: Array, targets: Array) -> Array:
    return combine(phrases, targets)


def build_names(batches: Iterable[Batch], catalog: Catalog, site: Site) -> Names:
    labels, tallies = zip(*(_from_links(batch, catalog) for batch in batches), strict=True)
    uses = Tally.merge(tallies)
    senses = _merged(Senses.concat([*_from_titles(catalog, _common_endings(batches), site), *labels]), uses)
    heads = Groups(senses.head[senses.length > 1])
    lengths = np.zeros(len(heads.keys), np.uint32)
    np.bitwise_or.at(lengths, heads.of_row, np.uint32(1) << senses.length[senses.length > 1].astype(np.uint32))
    return Names(senses, uses, heads.keys, lengths)


def _from_links(batch: Batch, catalog: Catalog) -> tuple[Senses, Tally]:
    links, target = batch.links, catalog.targets(batch.links)
    keys = sense_keys(links.phrase, target)
    by_page = Groups(combine(keys, links.page))
    once = by_page.first
    in_prose, to_section = by_page.max(links.in_prose), by_page.max(links.fragment != "")
    uses = Tally.of(keys[once], batch.pages.fold[links.page[once]], in_prose, np.ones(len(once)), to_section)
    none = np.zeros(len(links), np.int64)
    labels = Senses(links.phrase, target, none, none + ABSENT, none + ABSENT, links.head, links.length)
    return labels.take(Groups(keys).first), uses


def _common_endings(batches: Iterable[Batch]) -> list[str]:
    counts = Counter(ending for batch in batches for ending in batch.links.ending.tolist() if ending)
    common = sorted(counts, key=lambda ending: (-counts[ending], ending))[:MOST_ENDINGS]
    return [ending for ending in common if counts[ending] >= FEWEST_USES_OF_AN_ENDING]


def _from_titles(catalog: Catalog, endings: Sequence[str], site: Site) -> list[Senses]:
    titles = catalog.titles.title.tolist()
    short = [without_qualifier(title).rpartition("/")[2] for title in titles]
    rows = np.arange(len(titles))
    origin = np.where(catalog.titles.is_redirect, Origin.REDIRECT, Origin.TITLE)
    is_short = np.array([a != b for a, b in zip(short, titles, strict=True)], bool)
    short_origin = np.where(is_short, Origin.SHORTENED, origin)

    def senses(phrases: list[str], origins: Array) -> Senses:
        tokens, first, stop = phrase_spans(phrases, site)
        capitals = tokens.count(tokens.is_capital, np.minimum(first + 1, stop), stop)
        keys, heads = tokens.phrase_keys(first, stop), tokens.head_keys(first, stop)
        named = Senses(keys, catalog.titles.article, origins, rows, capitals, heads, stop - first)
        return named.take(tokens.count(tokens.is_word, first, stop) > 0)

    inflected = np.full(len(titles), Origin.INFLECTED)
    return [
        senses(titles, origin),
        senses(short, short_origin),
        senses([_UNPUNCTUATED.sub(" ", title) for title in titles], np.full(len(titles), Origin.SHORTENED)),
        *(senses([name + ending for name in short], inflected) for ending in endings),
    ]


def _merged(senses: Senses, uses: Tally) -> Senses:
    """One row for each sense, under its most direct origin, and only a phrase's likeliest senses."""
    senses = senses.take((senses.target != ABSENT) & (senses.length > 0) & (senses.length <= LONGEST_NAME))
    directness = np.where(senses.origin > 0, 1 / np.maximum(senses.origin, 1), 0)
    groups = Groups(sense_keys(senses.phrase, senses.target))
    best = groups.best(directness)
    merit = uses.total(groups.keys)[1] + np.where(directness[best] >= 1 / Origin.REDIRECT, np.inf, directness[best])
    senses = senses.take(best[top_of_each(senses.phrase[best], merit, MOST_TARGETS)])
    return senses.take(np.lexsort((senses.target, senses.phrase)))


def _set_bits(masks: Array) -> tuple[Array, Array]:
    """Pairs of a position and the number of a bit that is set there."""
    rows = np.flatnonzero(masks)
    at, bit = np.nonzero(np.unpackbits(masks[rows].view(np.uint8), bitorder="little").reshape(-1, 32))
    return rows[at], bit
