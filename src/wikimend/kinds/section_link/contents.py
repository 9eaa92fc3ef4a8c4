"""What every section says: the words of its heading and of its text, and the articles that it links to."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from wikimend.columnar.arrays import ABSENT, Array, rolled
from wikimend.columnar.hashing import combine
from wikimend.columnar.key_ranges import merged
from wikimend.columnar.keyed_table import KeyedTable
from wikimend.columnar.ranges import offsets
from wikimend.columnar.table import Bundle
from wikimend.index.batch import Batch
from wikimend.index.outlines import Outlines, section_ends, section_places
from wikimend.index.shards import Shard
from wikimend.index.wiki import Wiki
from wikimend.retrieval.frequencies import DocumentFrequencies, idf
from wikimend.retrieval.passage_index import PassageIndex
from wikimend.retrieval.term_matrix import TermMatrix, as_terms
from wikimend.wikitext.words import STEM, Words, WordSplitter, words_of

READ_OF_A_SECTION = 4000  # characters
OPENING_WORDS = 30
_OPENING = 1  # salts the terms of a section's first words


@dataclass(frozen=True)
class HeadingWords(KeyedTable):
    section: Array  # a row of the outlines; sorted
    stem: Array


@dataclass(frozen=True)
class SectionContents(Bundle):
    headings: PassageIndex  # both stems and words
    bodies: PassageIndex  # stems, opening stems, and the keys of linked articles
    stems: DocumentFrequencies  # among sections
    heading_words: HeadingWords
    at_top: Array  # sorted rows of the outlines: sections with no text above them

    def weight(self, stems: Array) -> Array:
        """Inverse document frequency, from 0 to 1 whatever the wiki's size."""
        # The text that asks counts as one more section with each of its stems.
        having, sections = self.stems.frequency(as_terms(stems)) + 1, self.stems.documents + 1
        return idf(having, sections) / idf(1, sections)


def opening_terms(stems: Array) -> Array:
    return combine(stems, _OPENING)


def read_contents(shard: Shard, batch: Batch, wiki: Wiki, outlines: Outlines) -> SectionContents:
    article, place = wiki.catalog.rows_of(batch)[batch.sections.page], section_places(batch)
    heading = words_of(batch.sections.heading, wiki.site)
    section, stem = _body_stems(shard, batch, wiki)
    opens = np.arange(len(section)) - np.searchsorted(section, np.arange(len(place)))[section] < OPENING_WORDS
    target = wiki.catalog.targets(batch.links)
    linking, linked = batch.section_of(batch.links.first[target != ABSENT]), target[target != ABSENT]
    owner = np.concatenate([section, section[opens], linking])
    terms = np.concatenate([stem, opening_terms(stem[opens]), wiki.catalog.articles.key[linked]])
    return SectionContents(
        headings=_index_headings(heading, article, place),
        bodies=PassageIndex.of(article[owner], terms, place[owner]),
        stems=TermMatrix.count(section, stem, len(place)).document_frequencies(),
        heading_words=HeadingWords((outlines.first[article] + place)[heading.owner], heading.stem),
        at_top=np.sort((outlines.first[article] + place)[_is_at_top(batch, place)]),
    )


def gather_contents(parts: Iterable[SectionContents]) -> SectionContents:
    return merged(list(parts))


def _is_at_top(batch: Batch, place: Array) -> Array:
    """Whether only a wordless lead and its own parents' headings stand before each section."""
    sections, lead = batch.sections, np.arange(len(place)) - place
    words = np.searchsorted(np.flatnonzero(batch.tokens.is_word), sections.first_token)
    closings = np.cumsum(sections.level <= rolled(sections.level, 1))
    return (place > 0) & (words == words[lead]) & (closings == closings[lead])


def _body_stems(shard: Shard, batch: Batch, wiki: Wiki) -> tuple[Array, Array]:
    sections = batch.sections
    texts = shard.texts(batch.pages.shard_row[sections.page])
    ends = np.minimum(section_ends(batch), sections.start + READ_OF_A_SECTION)
    spans = zip(texts, sections.start.tolist(), ends.tolist(), strict=True)
    splitter = WordSplitter("\n".join(text[start:end] for text, start, end in spans), wiki.site)
    start, end = splitter.spans()
    first_words = np.searchsorted(start, offsets(ends - sections.start + 1))
    return np.repeat(np.arange(len(sections)), np.diff(first_words)), splitter.keys(start, end, STEM)


def _index_headings(words: Words, article: Array, place: Array) -> PassageIndex:
    owner = np.tile(words.owner, 2)
    return PassageIndex.of(article[owner], np.concatenate([words.stem, words.word]), place[owner])
