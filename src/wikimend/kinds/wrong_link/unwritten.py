"""Senses that a disambiguation page lists in red, and whether a link's words speak of one."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from wikimend.columnar.arrays import ABSENT, Array
from wikimend.columnar.hashing import combine
from wikimend.columnar.ranges import expand
from wikimend.columnar.search import find
from wikimend.columnar.table import Table
from wikimend.index.batch import Batch
from wikimend.index.wiki import Wiki
from wikimend.kinds.wrong_link.cues import informative
from wikimend.kinds.wrong_link.namesakes import entry_links, names_of


@dataclass(frozen=True)
class EntryWords(Table):
    key: Array  # of a name, and a word of one of its entries
    is_red: Array

    def count_red(self, names: Array, at: Array, term: Array) -> Array:
        """For each name, how many of the terms beside it only its red entries have."""
        keys = combine(names[at], term)
        once = np.unique(combine(term, at), return_index=True)[1]
        return np.bincount(at[once], find(self.key, keys[once]) != ABSENT, len(names))


def read_entries(batch: Batch, wiki: Wiki) -> EntryWords:
    links, line = batch.links.take(entry_links(batch, wiki)), batch.layout.line
    own = line[links.first]
    at, token = expand(np.searchsorted(line, own), np.searchsorted(line, own, "right"))
    at, token = at[batch.tokens.is_word[token]], token[batch.tokens.is_word[token]]
    term, names = batch.tokens.terms(token), names_of(batch.pages.title[links.page], wiki)
    words = EntryWords(combine(names[at], term), (wiki.catalog.targets(links) == ABSENT)[at])
    return words.take(informative(term, wiki))


def keep_red(parts: Iterable[EntryWords]) -> EntryWords:
    """In key order."""
    pieces = EntryWords.in_key_ranges(parts, lambda words: words.key)
    keys = (np.setdiff1d(words.key[words.is_red], words.key[~words.is_red]) for words in pieces)
    return EntryWords.pooled(EntryWords(own, np.ones(len(own), bool)) for own in keys)
