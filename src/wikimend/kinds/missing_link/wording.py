"""How well a phrase names its target, by the target's title and text, whatever editors have linked."""

import numpy as np

from wikimend.columnar.arrays import ABSENT, Array
from wikimend.columnar.groups import Groups
from wikimend.columnar.hashing import combine
from wikimend.columnar.ranges import expand
from wikimend.columnar.search import among, find
from wikimend.index.batch import Batch
from wikimend.index.wiki import Wiki
from wikimend.kinds.missing_link.candidates import Candidates
from wikimend.wikitext.tokens import Shape, phrase_spans


def describe_wordings(batch: Batch, found: Candidates, wiki: Wiki) -> dict[str, Array]:
    senses = Groups(found.sense_keys())
    once = found.view(senses.first)
    columns = _in_target_title(batch, once, wiki) | {"weight_in_target": _weight_in_target(batch, once, wiki)}
    return {name: column[senses.of_row] for name, column in columns.items()}


def terms_in(batch: Batch, wiki: Wiki, first: Array, stop: Array) -> tuple[Array, Array]:
    """Pairs of a range of tokens and the place in the vocabulary of one of its words."""
    row, token = expand(first, stop)
    term = find(wiki.vocabularies.words.terms, batch.tokens.terms(token))
    return row[term != ABSENT], term[term != ABSENT]


def _in_target_title(batch: Batch, found: Candidates, wiki: Wiki) -> dict[str, Array]:
    """Words are compared by their stems, and a rare one counts for more."""
    targets, stems, vocabulary = Groups(found.target), wiki.anchors.stems, wiki.vocabularies.words
    titles, first, stop = phrase_spans(wiki.catalog.articles.title[targets.keys].tolist(), wiki.site)
    title, at = expand(first, stop)
    row, token = expand(found.first, found.stop)
    words, is_word = batch.tokens.word[token], batch.tokens.is_word[token]
    is_shared = is_word & among(
        combine(stems.of_words(words), targets.of_row[row]), combine(stems.of_words(titles.word[at]), title)
    )
    idf = vocabulary.idf(words) * is_word
    rarity, shared = (np.bincount(row, weights, len(found)) for weights in (idf, idf * is_shared))
    title_words = np.maximum(titles.words_in(first, stop), 1)
    return {
        "rarity": rarity / vocabulary.idf(np.zeros(1, np.uint64)),  # in words that only one page has
        "share_in_target_title": shared / np.maximum(rarity, 1e-9),
        "share_of_target_title": np.bincount(row, is_shared, len(found)) / title_words[targets.of_row],
    }


def _weight_in_target(batch: Batch, found: Candidates, wiki: Wiki) -> Array:
    """The mean of its terms. The pair of letters that opens at a last glyph reaches past the phrase."""
    stop = found.stop - (batch.tokens.shape[found.stop - 1] == Shape.GLYPH)
    row, term = terms_in(batch, wiki, found.first, stop)
    weights = np.bincount(row, wiki.profiles.words.get(found.target[row], term), len(found))
    return weights / np.maximum(batch.tokens.words_in(found.first, stop), 1)
