"""Builds `Stems`: every word of a title or label, with each of the wiki's affixes."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, partial
from itertools import chain
from typing import Self

import numpy as np

from wikimend.columnar.arrays import ABSENT, Array, in_chunks, pick
from wikimend.columnar.blocks import in_blocks, rows_where
from wikimend.columnar.groups import Groups
from wikimend.columnar.hashing import combine, hash_strings
from wikimend.columnar.keyed_table import KeyedTable
from wikimend.columnar.ranges import places
from wikimend.columnar.search import find, hash_filter
from wikimend.columnar.sorting import distinct
from wikimend.columnar.table import Bundle, Table, strings
from wikimend.index.affixes import (
    Affixes,
    Ending,
    Wording,
    folded_words,
    learn_affixes,
    prefix_in_label,
)
from wikimend.index.batch import Batch
from wikimend.index.catalog import Catalog
from wikimend.index.stems import Stems
from wikimend.site import Site

MOST_WORDINGS = 50_000  # to learn from
MOST_FORMS = 2_000_000  # the rarest affixes are left out to stay near this,
FORMS_OF_A_WORD = 8  # or near this many for each word, on a wiki so large that this is more


@dataclass(frozen=True)
class _LinkWords(KeyedTable):
    key: Array
    title: Array
    label: Array
    prefix: Array
    ending: Array

    def sample(self) -> Self:
        """The distinct rows with the lowest keys, which do not depend on how pages fall into shards."""
        return self.take(np.unique(self.key, return_index=True)[1][:MOST_WORDINGS])

    @classmethod
    def merge(cls, parts: Iterable[Self]) -> Self:
        return cls.concat(parts).sample()


@dataclass(frozen=True)
class _TitleWords(KeyedTable):
    key: Array
    word: Array
    is_whole: Array  # it is all of some title
    is_opening: Array

    @classmethod
    def merge(cls, parts: Iterable[Self]) -> Self:
        whole = cls.concat(parts)
        words = Groups(whole.key)
        return cls(
            words.keys, whole.word[words.first], words.max(whole.is_whole), words.max(whole.is_opening)
        )


@dataclass(frozen=True)
class StemEvidence(Bundle):
    links: _LinkWords
    titles: _TitleWords


@dataclass(frozen=True)
class _Forms(Table):
    key: Array
    word: Array  # a row of the vocabulary
    prefix_letters: Array


class _Vocabulary:
    """The words of all titles, and then those that only the labels have."""

    def __init__(self, titles: _TitleWords, labels: list[Sequence[str]]) -> None:
        words = strings(sorted({*chain.from_iterable(labels)}))
        none = np.zeros(len(words), bool)
        others = _TitleWords.merge([_TitleWords(hash_strings(words), words, none, none)])
        self._titles, self._others = titles, others.take(find(titles.key, others.key) == ABSENT)
        self._openings = distinct(hash_strings([label[0] for label in labels if label]))
        self.words = _TitleWords.pooled(chain(titles.in_chunks(), [self._others]))

    def may_derive(self, forms: _Forms) -> Array:
        """ "Windows" is no form of "window" where it is a title, and a name's first letter is no prefix."""
        row, other = find(self._titles.key, forms.key), find(self._others.key, forms.key)
        row[other != ABSENT] = other[other != ABSENT] + len(self._titles)
        opens = pick(self.words.is_opening, row, False) | (find(self._openings, forms.key) != ABSENT)
        allowed = ~pick(self.words.is_whole, row, False) & ~(opens & (forms.prefix_letters > 0))
        # A word comes only from one of a lower rank, so that no two come from each other.
        known = np.flatnonzero(row != ABSENT)
        own, source = self.ranks(np.append(row[known], forms.word[known])).reshape(2, -1)
        allowed[known] &= own > source
        return allowed

    def ranks(self, rows: Array) -> Array:
        """Among themselves: by length, and then by the alphabet."""
        distinct_rows = Groups(rows)
        order = [(len(word), word) for word in self.words.word[distinct_rows.keys]]
        return np.argsort(sorted(range(len(order)), key=order.__getitem__))[distinct_rows.of_row]


def gather_stem_evidence(batches: Iterable[Batch], catalog: Catalog, site: Site) -> StemEvidence:
    each = [(_link_words(batch, catalog).sample(), _title_words(batch, catalog, site)) for batch in batches]
    return StemEvidence(_LinkWords.merge(own for own, _ in each), _TitleWords.merge(own for _, own in each))


def build_stems(evidence: StemEvidence, site: Site) -> Stems:
    wordings = _wordings(evidence.links.view(np.arange(min(len(evidence.links), MOST_WORDINGS))), site)
    affixes = learn_affixes(wordings)
    titles = evidence.titles if affixes.prefixes or affixes.endings else evidence.titles.view(np.arange(0))
    vocabulary = _Vocabulary(titles, [each.label for each in wordings if not prefix_in_label(each)])
    pieces = _Forms.in_key_ranges(_forms(vocabulary.words, affixes), lambda forms: forms.key)
    forms = _Forms.pooled(_one_reading_each(piece, vocabulary) for piece in pieces)
    stems = in_blocks(lambda rows: _roots(rows, forms, vocabulary.words.key), len(forms))
    return Stems(forms.key, stems, forms.prefix_letters, hash_filter(forms.key), affixes.links_prefixes)


def _title_words(batch: Batch, catalog: Catalog, site: Site) -> _TitleWords:
    titles = folded_words(catalog.short_names(catalog.titles_in(batch), site), site)
    words, lengths = list(chain.from_iterable(titles)), np.fromiter(map(len, titles), np.int64)
    return _TitleWords(
        hash_strings(words), strings(words), np.repeat(lengths == 1, lengths), places(lengths) == 0
    )


def _wordings(seen: _LinkWords, site: Site) -> list[Wording]:
    titles, labels = folded_words(seen.title, site), folded_words(seen.label, site)
    prefixes, endings = (map("".join, folded_words(glued, site)) for glued in (seen.prefix, seen.ending))
    return list(map(Wording, titles, labels, prefixes, endings))


def _link_words(batch: Batch, catalog: Catalog) -> _LinkWords:
    links, target = batch.links, catalog.targets(batch.links)
    key = combine(links.title_key, *map(links.hashes, ("label", "prefix", "ending")))
    rows = Groups(key).first
    links, titles = links.view(rows), pick(catalog.articles.title, target[rows], "")
    return _LinkWords(key[rows], titles, links.label, links.prefix, links.ending)


def _forms(words: _TitleWords, affixes: Affixes) -> Iterator[_Forms]:
    """The likeliest forms first, until there are enough."""

    @cache
    def fitting(dropped: str) -> Array:
        can_drop = partial(affixes.can_drop, dropped)
        return rows_where(lambda rows: np.fromiter(map(can_drop, words.word[rows]), bool), len(words))

    plain, room = Ending("", ""), max(MOST_FORMS, FORMS_OF_A_WORD * len(words))
    prefixes, endings = enumerate(["", *affixes.prefixes], 1), list(enumerate([plain, *affixes.endings], 1))
    pairs = sorted((a * b, prefix, ending) for a, prefix in prefixes for b, ending in endings)
    yield _Forms(hash_strings([]), np.zeros(0, np.int64), np.zeros(0, np.uint8))
    for _, prefix, ending in pairs[1:]:
        cut, added = -len(ending.dropped) or None, ending.added
        for rows in in_chunks(fitting(ending.dropped)):
            keys = hash_strings([f"{prefix}{word[:cut]}{added}" for word in words.word[rows].tolist()])
            yield _Forms(keys, rows, np.full(len(rows), len(prefix), np.uint8))
        if (room := room - len(fitting(ending.dropped))) <= 0:
            return


def _one_reading_each(forms: _Forms, vocabulary: _Vocabulary) -> _Forms:
    """In key order. Of several, the one with the shortest prefix, and then the longest word."""
    forms = forms.take(vocabulary.may_derive(forms))
    readings, merit = Groups(forms.key), -len(forms) * forms.prefix_letters.astype(np.int64)
    rivals = np.flatnonzero(readings.sizes[readings.of_row] > 1)
    merit[rivals] += vocabulary.ranks(forms.word[rivals])
    return forms.take(readings.best(merit))


def _roots(rows: Array, forms: _Forms, word_keys: Array) -> Array:
    """The key of the word that each of these forms comes from in the end."""
    roots, pending = np.empty(len(rows), np.uint64), np.arange(len(rows))
    while len(rows):
        roots[pending] = word_keys[forms.word[rows]]
        rows = find(forms.key, roots[pending])
        pending, rows = pending[rows != ABSENT], rows[rows != ABSENT]
    return roots
