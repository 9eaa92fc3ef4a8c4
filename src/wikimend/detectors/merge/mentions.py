"""Finds articles' titles in a stream of words."""

from dataclasses import dataclass

import numpy as np

from wikimend.arrays import ABSENT, Array, Groups, find, places
from wikimend.detectors.merge.bags import Bags
from wikimend.detectors.merge.words import words_of
from wikimend.index.wiki import Wiki
from wikimend.tables import Bundle

LONGEST_TITLE = 8  # words
_STEP = np.uint64(31)
_SIEVE_BITS = 20


@dataclass(frozen=True)
class TitlePhrases(Bundle):
    phrases: Array  # sorted
    article_key: Array
    may_begin: Array  # a sieve of the titles' first words, first two words and so on; it spares most searches

    def count(self, page: Array, word: Array, size: int) -> Bags:
        """How often each page mentions each article, by the article's key."""
        first, phrase, pages, keys = np.arange(len(word)), word, [], []
        for length in range(1, LONGEST_TITLE + 1):
            is_start = self.may_begin[_slots(phrase)]
            first, phrase = first[is_start], phrase[is_start]
            title = find(self.phrases, phrase)
            pages.append(page[first[title != ABSENT]])
            keys.append(self.article_key[title[title != ABSENT]])
            goes_on = first + length < len(word)
            goes_on[goes_on] = page[first[goes_on] + length] == page[first[goes_on]]
            first, phrase = first[goes_on], phrase[goes_on] * _STEP + word[first[goes_on] + length]
        return Bags.count(np.concatenate(pages), np.concatenate(keys), size)


def list_title_phrases(wiki: Wiki) -> TitlePhrases:
    articles = wiki.catalog.articles
    title, word = words_of(articles.title.tolist(), wiki.site)
    lengths = np.bincount(title, minlength=len(articles))
    phrases, may_begin = np.zeros(len(articles), np.uint64), np.zeros(1 << _SIEVE_BITS, bool)
    for place in range(LONGEST_TITLE):
        at = np.flatnonzero(places(lengths) == place)
        phrases[title[at]] = phrases[title[at]] * _STEP + word[at]
        may_begin[_slots(phrases[title[at]])] = True
    listed = np.flatnonzero((lengths > 0) & (lengths <= LONGEST_TITLE))
    once = Groups(phrases[listed])
    return TitlePhrases(once.keys, articles.key[listed[once.first]], may_begin)


def _slots(phrases: Array) -> Array:
    return phrases.view(np.int64) & ((1 << _SIEVE_BITS) - 1)
