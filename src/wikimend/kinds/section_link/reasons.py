"""Says why a section was chosen, in terms that an editor can check."""

from collections.abc import Iterator, Sequence

import numpy as np

from wikimend.columnar.arrays import Array
from wikimend.columnar.hashing import combine
from wikimend.columnar.ranges import offsets
from wikimend.columnar.search import among
from wikimend.index.batch import Batch
from wikimend.index.outlines import Outlines
from wikimend.index.shards import Shard
from wikimend.index.wiki import Wiki
from wikimend.kinds.section_link.fix import Chosen
from wikimend.kinds.section_link.uses import REACH
from wikimend.learning.features import Features
from wikimend.messages import reason
from wikimend.site import Site
from wikimend.wikitext.words import STEM, WordSplitter, joined_text, words_of

MOST_SHOWN = 6  # words
MOSTLY = 0.75


def explain_choices(
    shard: Shard, batch: Batch, wiki: Wiki, outlines: Outlines, chosen: Chosen, features: Features
) -> list[list[str]]:
    matches = matching_words(shard, batch, wiki, outlines, chosen)
    facts = (dict(zip(features.names, row, strict=True)) for row in features.values.tolist())
    return [
        [*words, *_of_text(own), *_of_other_links(own)] or [reason("section-link-most-alike")]
        for words, own in zip(matches, facts, strict=True)
    ]


def matching_words(
    shard: Shard, batch: Batch, wiki: Wiki, outlines: Outlines, chosen: Chosen
) -> list[list[str]]:
    """For each link, up to two reasons: which words of the heading it has, and which its sentence has."""
    headings = [outlines.name(row)[0] for row in chosen.section.tolist()]
    in_label = _matching(batch.labels(shard, batch.links.take(chosen.link)).tolist(), headings, wiki.site)
    in_sentence = _matching(_sentences(shard, batch, chosen.link), headings, wiki.site)
    return [list(_of_words(*found)) for found in zip(in_label, in_sentence, strict=True)]


def _of_words(in_label: list[str], in_sentence: list[str]) -> Iterator[str]:
    if in_label:
        yield reason("section-link-words-in-heading", _quoted(in_label))
    nearby = [word for word in in_sentence if word not in in_label and (len(word) > 3 or not word.isascii())]
    if nearby:
        yield reason("section-link-sentence-in-heading", _quoted(nearby))


def _of_text(facts: dict[str, float]) -> Iterator[str]:
    if facts["novel_in_body"] >= MOSTLY > facts["novel_share_in_heading"]:
        yield reason("section-link-words-in-text")
    if facts["source_in_heading"] >= MOSTLY:
        yield reason("section-link-heading-names-page")
    elif facts["links_back"]:
        yield reason("section-link-links-back")


def _of_other_links(facts: dict[str, float]) -> Iterator[str]:
    if facts["redirects_to_section"]:
        yield reason("section-link-redirect")
    if same := int(facts["same_to_section"]):
        whole = int(facts["same_to_whole"])
        yield reason("section-link-same-words", same, whole)
    elif linking := int(facts["section_pages"]):
        yield reason("section-link-linked-from", linking)


def _matching(texts: Sequence[str], headings: Sequence[str], site: Site) -> list[list[str]]:
    """The words of each heading that its text has too, as the heading spells them."""
    said, joined = words_of(texts, site), joined_text(headings)
    splitter = WordSplitter(joined, site)
    start, end = splitter.spans()
    bounds = offsets(np.array([len(heading) + 1 for heading in headings], np.int64))
    owner = np.searchsorted(bounds, start, "right") - 1
    found = among(combine(splitter.keys(start, end, STEM), owner), combine(said.stem, said.owner))
    matching: list[list[str]] = [[] for _ in headings]
    for row, first, stop in zip(owner[found], start[found], end[found], strict=True):
        matching[row].append(joined[first:stop])
    return matching


def _sentences(shard: Shard, batch: Batch, rows: Array) -> list[str]:
    """What stands on either side of each link, as far as the features read."""
    links, sentence = batch.links.take(rows), batch.layout.sentence
    first = np.maximum(np.searchsorted(sentence, sentence[links.first]), links.first - REACH)
    stop = np.minimum(np.searchsorted(sentence, sentence[links.first], "right"), links.stop + REACH)
    opening, closing = batch.span_of(first, stop)
    cuts = zip(
        shard.texts(batch.pages.shard_row[links.page]), opening, links.start, links.end, closing, strict=True
    )
    return [f"{text[a:b]} {text[c:d]}" for text, a, b, c, d in cuts]


def _quoted(words: list[str]) -> str:
    return ", ".join(f"“{word}”" for word in list(dict.fromkeys(words))[:MOST_SHOWN])
