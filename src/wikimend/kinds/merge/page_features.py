"""Each page weighed against the whole wiki, so that what many pages share counts for little."""

from collections.abc import Iterable
from dataclasses import dataclass, fields, replace
from typing import Self

import numpy as np

from wikimend.columnar.arrays import ABSENT, Array, pick
from wikimend.columnar.key_ranges import Pruned, Sorted
from wikimend.columnar.keyed_table import KeyedTable
from wikimend.columnar.ranges import offsets
from wikimend.columnar.table import Bundle
from wikimend.index.batch import Batch
from wikimend.index.vectors import Profiles
from wikimend.index.wiki import Wiki
from wikimend.kinds.merge.identity import Statements
from wikimend.kinds.merge.term_counts import PageTerms
from wikimend.kinds.merge.titles import TitleForms
from wikimend.retrieval.count_table import CountTable
from wikimend.retrieval.frequencies import DocumentFrequencies, find_terms, tf_idf
from wikimend.retrieval.term_matrix import TermMatrix

VECTOR_WORDS = 128
KEY_WORDS = 16
VECTOR_LINKS = 48
RARE = 3  # a passage or a name on more pages than this is boilerplate


@dataclass(frozen=True)
class WikiFrequencies(Pruned, Bundle):
    words: DocumentFrequencies
    passages: DocumentFrequencies  # only those that are on several pages
    title_words: DocumentFrequencies
    title_letters: DocumentFrequencies
    names: DocumentFrequencies
    links: DocumentFrequencies

    def pruned(self) -> Self:
        return replace(self, passages=self.passages.above(1))


@dataclass(frozen=True)
class PageFacts(KeyedTable):
    key: Array
    title: Array
    id: Array
    article: Array  # ABSENT for the draft of a new one
    words: Array  # of wikitext
    prose: Array
    passages: Array
    own_passages: Array  # those that are not boilerplate
    passage_sum: Array  # of their hashes, which tells whether the page has changed
    pages_linking: Array
    article_type: Array
    infobox_pages: Array  # how many pages are made from its infobox, or 0
    is_disambiguation: Array


@dataclass(frozen=True)
class PageDescriptions(Sorted, Bundle):
    """A row for each page: of a batch, or for the whole wiki in the catalog's order."""

    facts: PageFacts
    forms: TitleForms
    vector: TermMatrix  # its terms are positions among the wiki's words, of which there are `width`
    unique_words: TermMatrix  # the rest of that vector: words on no other page, which only a draft can share
    word_counts: CountTable
    title_words: TermMatrix  # as shares, by their rarity in text
    title_frequencies: TermMatrix  # the same words, each with the number of titles that have it
    title_uses: TermMatrix  # the same words, each with its presence in the page's own text
    title_letters: TermMatrix
    lead_words: TermMatrix
    heading_words: TermMatrix
    names: TermMatrix
    links: TermMatrix
    link_vector: TermMatrix
    lead_links: TermMatrix
    mentions: TermMatrix
    tags: TermMatrix
    language_links: Statements
    figures: Statements
    width: int

    @property
    def sort_keys(self) -> Array:
        return self.facts.key

    @classmethod
    def merge(cls, parts: Iterable[Self]) -> Self:
        listed = list(parts)
        facts, forms = PageFacts.pooled(p.facts for p in listed), TitleForms.pooled(p.forms for p in listed)
        order = np.argsort(facts.key)
        matrices = {
            part.name: getattr(listed[0], part.name).stack(
                [getattr(each, part.name) for each in listed], order
            )
            for part in fields(cls)
            if part.type in (TermMatrix, CountTable, Statements)
        }
        return cls(facts.view(order), forms.view(order), width=listed[0].width, **matrices)

    def presence(self, rows: Array, words: Array) -> Array:
        return presence(self.word_counts.get(rows, words))


@dataclass(frozen=True)
class BatchDescriptions(PageDescriptions):
    """With what is needed only to index the pages and to search from them."""

    words: TermMatrix  # counts
    key_words: TermMatrix  # as shares
    shared_passages: TermMatrix  # on two pages or more, but no boilerplate
    unique_passages: TermMatrix


def presence(counts: Array) -> Array:
    """Of a word in a text: from 0.5 for one use towards 1."""
    return counts / (counts + 1)


def count_frequencies(counts: Iterable[PageTerms]) -> WikiFrequencies:
    listed = list(counts)

    def of(name: str) -> DocumentFrequencies:
        return DocumentFrequencies.merge(getattr(each, name).document_frequencies() for each in listed)

    return WikiFrequencies(*(of(part.name) for part in fields(WikiFrequencies)))


def describe_pages(
    batch: Batch, profiles: Profiles, counts: PageTerms, frequencies: WikiFrequencies, wiki: Wiki
) -> BatchDescriptions:
    article = wiki.catalog.rows_of(batch)
    vector, unique_words = _vectors(counts.words, frequencies.words, article != ABSENT)
    pages_with = frequencies.passages.frequency(counts.passages.term)
    shared_passages = counts.passages.only((pages_with > 1) & (pages_with <= RARE)).flat()
    unique_passages, word_counts = counts.passages.only(pages_with <= 1).flat(), CountTable.of(counts.words)
    title_idf = frequencies.words.idf(counts.title_words.term)
    tags, vector = profiles.tags.matrix.tocoo(), vector.heaviest(VECTOR_WORDS)
    key_words = vector.heaviest(KEY_WORDS)
    return BatchDescriptions(
        facts=_facts(batch, profiles, counts, shared_passages.sizes + unique_passages.sizes, wiki),
        forms=counts.forms,
        vector=vector,
        unique_words=unique_words.heaviest(VECTOR_WORDS),
        key_words=key_words.renamed(frequencies.words.terms[key_words.term]).as_shares(),
        words=counts.words,
        word_counts=word_counts,
        title_words=counts.title_words.weighted(title_idf).as_shares(),
        title_frequencies=counts.title_words.weighted(
            np.maximum(frequencies.title_words.frequency(counts.title_words.term), 1)
        ),
        title_uses=counts.title_words.weighted(
            presence(word_counts.get(counts.title_words.row, counts.title_words.term))
        ),
        title_letters=counts.title_letters.flat().times_idf(frequencies.title_letters).as_unit_vectors(),
        lead_words=counts.lead_words.flat(),
        heading_words=counts.heading_words.flat(),
        shared_passages=shared_passages,
        unique_passages=unique_passages,
        names=counts.names.only(frequencies.names.frequency(counts.names.term) <= RARE).flat(),
        links=counts.links,
        link_vector=counts.links.flat().times_idf(frequencies.links).as_unit_vectors().heaviest(VECTOR_LINKS),
        lead_links=counts.lead_links.flat(),
        mentions=counts.mentions,
        tags=TermMatrix.count(tags.row, tags.col, len(article)).weighted(tags.data),
        language_links=counts.language_links,
        figures=counts.figures,
        width=len(frequencies.words.terms),
    )


def gather_descriptions(parts: Iterable[PageDescriptions]) -> PageDescriptions:
    return PageDescriptions.merge(parts)


def _facts(batch: Batch, profiles: Profiles, counts: PageTerms, own_passages: Array, wiki: Wiki) -> PageFacts:
    pages, article = batch.pages, wiki.catalog.rows_of(batch)
    return PageFacts(
        key=pages.key,
        title=pages.title,
        id=pages.id,
        article=article,
        words=counts.words.totals(counts.words.weight),
        prose=counts.prose,
        passages=counts.passages.sizes,
        own_passages=own_passages,
        passage_sum=np.diff(offsets(counts.passages.term)[counts.passages.first]),
        pages_linking=wiki.graph.in_degree(article),
        article_type=profiles.article_type,
        infobox_pages=wiki.vocabularies.tags.frequency(profiles.article_type) * counts.has_infobox,
        is_disambiguation=wiki.catalog.is_disambiguation(batch),
    )


def _vectors(
    words: TermMatrix, frequencies: DocumentFrequencies, is_counted: Array
) -> tuple[TermMatrix, TermMatrix]:
    """TF-IDF. The words that other pages have too, and those that none has."""
    at = find_terms(frequencies.terms, words.term)
    pages_with, known = pick(frequencies.counts, at), np.flatnonzero(at != ABSENT)
    vector = words.weighted(tf_idf(words.weight, pages_with, frequencies.documents)).as_unit_vectors()
    vector = vector.only(known).renamed(at.take(known))
    is_shared = pages_with.take(known) > is_counted[vector.row]
    return vector.only(is_shared), vector.only(~is_shared)
