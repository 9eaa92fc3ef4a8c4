"""The evidence behind one suggestion, gathered when someone asks."""

from collections import Counter
from dataclasses import dataclass
from typing import Any

import numpy as np

from wikimend.columnar.arrays import ABSENT
from wikimend.index.wiki import Index, Wiki
from wikimend.kinds import KINDS
from wikimend.site import Site
from wikimend.suggestion import Suggestion
from wikimend.wikitext.cleanup_tags import TaggedLink
from wikimend.wikitext.html_ids import html_id_of
from wikimend.wikitext.plain import plain_text
from wikimend.wikitext.tokens import phrase_keys

MOST_PRECEDENTS = 5


@dataclass(frozen=True)
class Explanation:
    suggestion: Suggestion
    target_lead: str  # its first lines, as plain text
    pages_linking: int  # to the target, with any words
    precedents: tuple[str, ...]  # some pages on which these very words link there
    other_targets: tuple[tuple[str, int], ...]  # where else the words link, and on how many pages
    comparison: Any = None  # of the two pages of a pair, as its kind compares them


def explain(suggestion: Suggestion, index: Index) -> Explanation:
    wiki = index.wiki.load()
    titles, target = wiki.catalog.articles.title, wiki.catalog.resolve([suggestion.target], wiki.site)[0]
    uses = sorted(_uses(suggestion, index, wiki))
    others = Counter(titles[article] for _, article in uses if article not in (target, ABSENT))
    compare = KINDS[suggestion.kind].plugin("comparison", "compare")
    return Explanation(
        suggestion=suggestion,
        target_lead=wiki.leads.plain(target, wiki.site),
        pages_linking=int(wiki.graph.in_degree(np.array([target]))[0]),
        precedents=tuple(page for page, article in uses if article == target)[:MOST_PRECEDENTS],
        other_targets=tuple(others.most_common(MOST_PRECEDENTS)),
        comparison=compare and compare(suggestion.page, suggestion.target, index),
    )


def _uses(suggestion: Suggestion, index: Index, wiki: Wiki) -> set[tuple[str, int]]:
    """Other pages that link the same words, and where to. In the target, only the same section counts."""
    if not suggestion.text:
        return set()
    phrase = phrase_keys([_words(suggestion.text, wiki.site)], wiki.site)[0]
    target, uses = wiki.catalog.resolve([suggestion.target], wiki.site)[0], set()
    for batch in index.pages.batches:
        links = batch.links.take(batch.links.phrase == phrase)
        found = zip(
            batch.pages.title[links.page], wiki.catalog.targets(links).tolist(), links.fragment, strict=True
        )
        uses |= {
            (page, article)
            for page, article, fragment in found
            if page != suggestion.page and (article != target or _reaches(fragment, suggestion.section))
        }
    return uses


def _words(text: str, site: Site) -> str:
    """What a reader sees of a phrase, or of a whole link."""
    return plain_text(TaggedLink.of(text).link, site) if text.startswith("[[") else text


def _reaches(fragment: str, section: str | None) -> bool:
    return section is None or html_id_of(fragment) == html_id_of(section)
