"""Two pages side by side: what matches, and what each has that the other lacks."""

import re
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from wikimend.columnar.arrays import ABSENT, Array
from wikimend.columnar.search import among
from wikimend.index.wiki import Index, Wiki
from wikimend.retrieval.term_matrix import TermMatrix
from wikimend.site import Site
from wikimend.utils.lazy_imports import sparse
from wikimend.wikitext.plain import plain_text
from wikimend.wikitext.words import split_terms

MOST_MATCHES = 5
MOST_LISTED = 12  # links or headings
MOST_OWN_PARAGRAPHS = 3
MOST_PARAGRAPHS = 2000  # of one page; bounds the matrix of their pairs
FEWEST_WORDS = 6
LEAST_LIKENESS = 0.3
LONGEST_SHOWN = 400  # characters
_NO_PARAGRAPH = re.compile(r"\s*(?:=.*=|\[\[[^\[\]]*:[^\[\]]*\]\])\s*")
_LINE_MARKS = re.compile(r"^[*#:;|!\s]+")


class ParagraphMatch(NamedTuple):
    page: str
    target: str
    likeness: float  # the cosine of their words


class Own(NamedTuple):
    """Some of what only one of the pages has."""

    headings: tuple[str, ...]
    links: tuple[str, ...]
    paragraphs: tuple[str, ...]


@dataclass(frozen=True)
class Comparison:
    matches: tuple[ParagraphMatch, ...]
    shared_links: tuple[str, ...]  # the rarest first
    only_page: Own
    only_target: Own


class _Contents(NamedTuple):
    headings: list[str]
    links: Array
    paragraphs: list[str]


def compare(page: str, target: str, index: Index) -> Comparison:
    wiki = index.wiki.load()
    one, other = _contents(page, index, wiki), _contents(target, index, wiki)
    likeness = _likeness(one.paragraphs, other.paragraphs, wiki.site)
    return Comparison(
        matches=_matches(one.paragraphs, other.paragraphs, likeness),
        shared_links=_rarest(np.intersect1d(one.links, other.links), wiki),
        only_page=_own(one, other, likeness, wiki),
        only_target=_own(other, one, likeness.T, wiki),
    )


def matching_lines(ones: list[str], others: list[str], site: Site) -> list[tuple[int, int, float]]:
    """The positions of every pair of plain lines that match, and their likeness."""
    rows, columns = _long_enough(ones, site), _long_enough(others, site)
    likeness = _likeness([ones[row] for row in rows], [others[column] for column in columns], site)
    pairs = _closest(likeness, len(rows))
    return [(rows[a], columns[b], round(float(likeness[a, b]), 2)) for a, b in pairs]


def _contents(title: str, index: Index, wiki: Wiki) -> _Contents:
    shards = zip(index.pages.shards.artifacts, index.pages.batches, strict=True)
    shard, batch = next((shard, batch) for shard, batch in shards if title in batch.pages.title)
    row = batch.pages.title.tolist().index(title)
    links = np.unique(wiki.catalog.targets(batch.links.take(batch.links.page == row)))
    headings = batch.sections.heading[(batch.sections.page == row) & (batch.sections.level > 0)]
    text = shard.load().text[batch.pages.shard_row[row]]
    return _Contents(headings.tolist(), links[links != ABSENT], _paragraphs(text, wiki.site))


def _paragraphs(text: str, site: Site) -> list[str]:
    """Line by line, so that the text in a table or in a template's long parameter counts too."""
    lines = [line for line in text.split("\n") if not _NO_PARAGRAPH.fullmatch(line)]
    plain = list(dict.fromkeys(plain_text(_LINE_MARKS.sub("", line), site) for line in lines))
    return [plain[row] for row in _long_enough(plain, site)][:MOST_PARAGRAPHS]


def _long_enough(lines: list[str], site: Site) -> list[int]:
    words = np.bincount(split_terms(lines, site)[0], minlength=len(lines))
    return np.flatnonzero(words >= FEWEST_WORDS).tolist()


def _likeness(ones: list[str], others: list[str], site: Site) -> Array:
    """Words that few of the paragraphs have weigh most."""
    words = TermMatrix.count(*split_terms(ones + others, site), len(ones) + len(others)).flat()
    vectors = words.times_idf(words.document_frequencies()).as_unit_vectors()
    terms, column = np.unique(vectors.term, return_inverse=True)
    matrix = sparse.csr_array((vectors.weight, column, vectors.first), (len(vectors.sizes), len(terms)))
    return (matrix[: len(ones)] @ matrix[len(ones) :].T).toarray()


def _closest(likeness: Array, most: int) -> list[tuple[int, int]]:
    """The closest pairs, each paragraph once, in the page's order."""
    left = likeness.copy()
    found: list[tuple[int, int]] = []
    while len(found) < most and left.max(initial=0) >= LEAST_LIKENESS:
        row, column = divmod(int(left.argmax()), left.shape[1])
        found.append((row, column))
        left[row], left[:, column] = 0, 0
    return sorted(found)


def _matches(ones: list[str], others: list[str], likeness: Array) -> tuple[ParagraphMatch, ...]:
    return tuple(
        ParagraphMatch(_shortened(ones[a]), _shortened(others[b]), round(float(likeness[a, b]), 2))
        for a, b in _closest(likeness, MOST_MATCHES)
    )


def _own(one: _Contents, other: _Contents, likeness: Array, wiki: Wiki) -> Own:
    theirs = {heading.casefold() for heading in other.headings}
    headings = dict.fromkeys(heading for heading in one.headings if heading.casefold() not in theirs)
    unmatched = np.flatnonzero(likeness.max(axis=1, initial=0) < LEAST_LIKENESS)[:MOST_OWN_PARAGRAPHS]
    return Own(
        headings=tuple(headings)[:MOST_LISTED],
        links=_rarest(one.links[~among(one.links, other.links)], wiki),
        paragraphs=tuple(_shortened(one.paragraphs[row]) for row in unmatched),
    )


def _rarest(articles: Array, wiki: Wiki) -> tuple[str, ...]:
    titles = wiki.catalog.articles.title
    linking = wiki.graph.in_degree(articles)
    return tuple(titles[articles[np.argsort(linking, kind="stable")[:MOST_LISTED]]])


def _shortened(text: str) -> str:
    return text if len(text) <= LONGEST_SHOWN else text[: LONGEST_SHOWN - 1].rstrip() + "…"
