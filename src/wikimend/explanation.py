"""The evidence behind one suggestion, gathered when someone asks."""

from collections import Counter
from dataclasses import dataclass

from wikimend.arrays import ABSENT
from wikimend.index.wiki import Index
from wikimend.suggestion import Suggestion
from wikimend.wikitext.tokens import phrase_keys

MOST_PRECEDENTS = 5


@dataclass(frozen=True)
class Explanation:
    suggestion: Suggestion
    target_lead: str  # its first lines, as plain text
    pages_linking: int  # to the target, with any words
    precedents: tuple[str, ...]  # some pages on which these very words link there
    other_targets: tuple[tuple[str, int], ...]  # where else the words link, and on how many pages


def explain(suggestion: Suggestion, index: Index) -> Explanation:
    wiki = index.wiki.load()
    titles, target = wiki.catalog.articles.title, wiki.catalog.resolve([suggestion.target], wiki.site)[0]
    phrase = phrase_keys([suggestion.text], wiki.site)[0]
    uses: set[tuple[str, int]] = set()
    for batch in index.pages.batches:
        links = batch.links.take(batch.links.phrase == phrase)
        uses.update(zip(batch.pages.title[links.page], wiki.catalog.targets(links).tolist(), strict=True))
    others = Counter(titles[article] for _, article in sorted(uses) if article not in (target, ABSENT))
    return Explanation(
        suggestion=suggestion,
        target_lead=wiki.leads.plain(target, wiki.site),
        pages_linking=len(wiki.graph.sources_of(target)),
        precedents=tuple(sorted(page for page, article in uses if article == target)[:MOST_PRECEDENTS]),
        other_targets=tuple(others.most_common(MOST_PRECEDENTS)),
    )
