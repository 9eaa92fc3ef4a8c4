"""Each page as the published features see it, and the two searches that give its candidates."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from scipy import sparse

from wikimend.columnar.arrays import Array
from wikimend.columnar.bits import first_of_pair, pair_keys, second_of_pair
from wikimend.columnar.ranges import expand, offsets
from wikimend.columnar.search import among
from wikimend.columnar.table import Bundle
from wikimend.index.batch import Batch
from wikimend.index.wiki import Wiki
from wikimend.kinds.merge.proposals import PairSide
from wikimend.kinds.merge.published.text import MergeLexicon, TextCounts, paragraphs_of
from wikimend.learning.word_vectors import WordVectors
from wikimend.retrieval.inverted_index import InvertedIndex
from wikimend.retrieval.term_matrix import TermMatrix

BY_TITLE, BY_LINKS = 100, 20
PAGES_A_TERM = 256
TITLE_BOOST = 3
_K1, _B = 1.2, 0.75  # BM25's usual constants
_MATRICES = ("counts", "links", "title_words", "relevance", "paragraphs")


@dataclass(frozen=True)
class PageSummary(PairSide):
    article: Array
    is_disambiguation: Array
    paragraphs: Array  # how many
    vector: Array  # the sum of its words' vectors, of length 1


@dataclass(frozen=True)
class EncodedPages(Bundle):
    """A row for each page: of a batch, or for the whole wiki in the catalog's order."""

    summary: PageSummary
    counts: TermMatrix  # of its words, less stop words
    links: TermMatrix
    title_words: TermMatrix
    relevance: TermMatrix  # BM25, of the words of the text and the title
    paragraphs: TermMatrix  # a row for each, page after page

    @cached_property
    def words(self) -> TermMatrix:
        return self.counts.flat()

    @cached_property
    def first_paragraph(self) -> Array:
        return offsets(self.summary.paragraphs)

    def paragraphs_of(self, pages: Array) -> Array:
        return expand(self.first_paragraph[pages], self.first_paragraph[pages + 1])[1]

    def take(self, pages: Array) -> Self:
        rows = dict.fromkeys(_MATRICES, pages) | {"paragraphs": self.paragraphs_of(pages)}
        return type(self)(
            self.summary.take(pages), *(getattr(self, name).take(rows[name]) for name in _MATRICES)
        )


@dataclass(frozen=True)
class CandidateSearch(Bundle):
    words: InvertedIndex
    links: InvertedIndex
    is_disambiguation: Array

    def candidates(self, own: EncodedPages) -> tuple[Array, Array]:
        """Pairs of a page's row and an article, in the order of the pages. A page also finds itself."""
        found = self.words.search(own.title_words, BY_TITLE + 1), self.links.search(own.links, BY_LINKS + 1)
        page, article = map(np.concatenate, zip(*found, strict=True))
        cells = np.unique(pair_keys(page, article))
        page, article = first_of_pair(cells), second_of_pair(cells)
        is_list = own.summary.is_disambiguation[page] | self.is_disambiguation[article]
        kept = (own.summary.article[page] != article) & ~is_list
        return page[kept], article[kept]


def encode_pages(
    batch: Batch, text: TextCounts, lexicon: MergeLexicon, vectors: WordVectors, wiki: Wiki
) -> EncodedPages:
    words = text.words.only(~among(text.words.term, lexicon.stop_words))
    (paragraphs, counts), article = paragraphs_of(batch, lexicon), wiki.catalog.rows_of(batch)
    summary = PageSummary(
        key=batch.pages.key,
        title=batch.pages.title,
        id=batch.pages.id,
        words=text.words.totals(text.words.weight),
        pages_linking=wiki.graph.in_degree(article),
        article=article,
        is_disambiguation=wiki.catalog.is_disambiguation(batch),
        paragraphs=counts,
        vector=summed(words, vectors),
    )
    relevance = _relevance(text, summary.words, lexicon)
    return EncodedPages(summary, words, text.links.flat(), text.title_words.flat(), relevance, paragraphs)


def gather_encoded(parts: Iterable[EncodedPages]) -> EncodedPages:
    listed = list(parts)
    summary = PageSummary.concat(part.summary for part in listed)
    matrices = (TermMatrix.stack([getattr(part, name) for part in listed]) for name in _MATRICES)
    return EncodedPages(summary, *matrices).take(np.argsort(summary.key))


def build_search(wiki: EncodedPages) -> CandidateSearch:
    words, links = InvertedIndex.of(wiki.relevance, PAGES_A_TERM), InvertedIndex.of(wiki.links, PAGES_A_TERM)
    return CandidateSearch(words, links, wiki.summary.is_disambiguation)


def _relevance(text: TextCounts, lengths: Array, lexicon: MergeLexicon) -> TermMatrix:
    words, titles, frequencies = text.words, text.title_words, lexicon.frequencies
    both = TermMatrix.count(
        np.append(words.row, titles.row), np.append(words.term, titles.term), len(lengths)
    )
    uses, usual = words.get(both.row, both.term), max(lexicon.words, 1) / max(frequencies.documents, 1)
    in_text = uses * (_K1 + 1) / (uses + _K1 * (1 - _B + _B * lengths[both.row] / usual))
    in_title = TITLE_BOOST * (titles.get(both.row, both.term) > 0)
    return both.weighted((in_text + in_title) * frequencies.idf(both.term))


def summed(words: TermMatrix, vectors: WordVectors) -> Array:
    terms, column = np.unique(words.term, return_inverse=True)
    counts = sparse.csr_array((words.weight, column, words.first), (len(words.sizes), len(terms)))
    sums = counts @ vectors.of(terms.astype(np.uint64))
    return sums / np.maximum(np.linalg.norm(sums, axis=1, keepdims=True), 1e-9)
