"""The words and paragraphs that the published features are made from."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from wikimend.columnar.arrays import ABSENT, Array, run_starts
from wikimend.columnar.groups import Groups
from wikimend.columnar.hashing import hash_uniform
from wikimend.columnar.search import among
from wikimend.columnar.table import Bundle
from wikimend.index.batch import Batch
from wikimend.index.wiki import Wiki
from wikimend.learning.word_vectors import BREAK, Documents
from wikimend.retrieval.frequencies import DocumentFrequencies
from wikimend.retrieval.term_matrix import TermMatrix, as_terms
from wikimend.site import Site
from wikimend.wikitext.tokens import Shape, Tokens, phrase_spans

STOP_WORDS = 100
LEAST_STOP_SHARE = 0.2  # of the pages
FEWEST_PARAGRAPH_WORDS = 4
MOST_PARAGRAPHS = 64  # a page's first
MOST_TRAINING_WORDS = 1_000_000


@dataclass(frozen=True)
class TextCounts(Bundle):
    words: TermMatrix
    title_words: TermMatrix
    links: TermMatrix  # by the target's key


@dataclass(frozen=True)
class MergeLexicon(Bundle):
    frequencies: DocumentFrequencies
    stop_words: Array  # the commonest, since no list covers every language
    words: int


def count_text(batch: Batch, wiki: Wiki) -> TextCounts:
    at, terms = terms_of(batch.tokens)
    target, size = wiki.catalog.targets(batch.links), len(batch.pages)
    is_blue = target != ABSENT
    return TextCounts(
        words=TermMatrix.count(batch.page_of(at), terms, size),
        title_words=TermMatrix.count(*phrase_terms(batch.pages.title.tolist(), wiki.site), size),
        links=TermMatrix.count(batch.links.page[is_blue], wiki.catalog.articles.key[target[is_blue]], size),
    )


def count_documents(parts: Iterable[TextCounts]) -> DocumentFrequencies:
    return DocumentFrequencies.merge(part.words.document_frequencies() for part in parts)


def build_lexicon(found: DocumentFrequencies, parts: Iterable[TextCounts]) -> MergeLexicon:
    commonest = np.argsort(-found.counts, kind="stable")[:STOP_WORDS]
    commonest = commonest[found.counts[commonest] > max(LEAST_STOP_SHARE * found.documents, 2)]
    return MergeLexicon(
        found, found.terms[commonest], sum(int(p.words.weight.sum(dtype=float)) for p in parts)
    )


def terms_of(tokens: Tokens) -> tuple[Array, Array]:
    """Where each word stands, and its term."""
    at = np.flatnonzero(tokens.is_word)
    return at, as_terms(tokens.terms(at))


def phrase_terms(phrases: list[str], site: Site) -> tuple[Array, Array]:
    """Pairs of a phrase's position and one of its terms."""
    tokens, first, _ = phrase_spans(phrases, site)
    at, terms = terms_of(tokens)
    return np.searchsorted(first, at, "right") - 1, terms


def paragraphs_of(batch: Batch, lexicon: MergeLexicon) -> tuple[TermMatrix, Array]:
    """The set of words of each line of running text, less stop words; and how many each page has."""
    at, terms = terms_of(batch.tokens)
    is_content = ~among(terms, lexicon.stop_words)
    at, terms = at[is_content], terms[is_content]
    starts = run_starts(batch.layout.line[at])
    lines, page = TermMatrix.count(np.cumsum(starts) - 1, terms, starts.sum()), batch.page_of(at[starts])
    kept = np.flatnonzero(lines.sizes >= FEWEST_PARAGRAPH_WORDS)
    kept = kept[Groups(page[kept]).ranks() < MOST_PARAGRAPHS]
    return lines.take(kept).flat(), np.bincount(page[kept], minlength=len(batch.pages))


def training_text(batch: Batch, lexicon: MergeLexicon) -> Documents:
    """A sample of the pages, with a break after each line."""
    at, terms = terms_of(batch.tokens)
    words = np.full(len(batch.tokens), BREAK)
    words[at] = terms
    at = np.flatnonzero(batch.tokens.is_word | (batch.tokens.shape == Shape.NEWLINE))
    is_drawn, page = (
        hash_uniform(batch.pages.key, 0) * lexicon.words <= MOST_TRAINING_WORDS,
        batch.page_of(at),
    )
    return Documents(batch.pages.key[page], words[at]).take(is_drawn[page])
