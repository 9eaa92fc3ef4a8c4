"""Orphans and dead ends, and the pages that could mention an orphan."""

from collections import defaultdict
from collections.abc import Iterable

from wikimend.columnar.arrays import ABSENT, Array
from wikimend.columnar.hashing import hash_strings
from wikimend.columnar.search import among, find
from wikimend.index.wiki import Wiki
from wikimend.kinds.findings import Findings
from wikimend.results.scope import WikiScope
from wikimend.runs.run import Run


def orphan_keys(wiki: Wiki) -> Array:
    return _keys(wiki.graph.orphans(), wiki)


def dead_end_keys(wiki: Wiki) -> Array:
    return _keys(wiki.graph.dead_ends(), wiki)


def joins_two_pages(found: Findings) -> Array:
    """Which are links from one page to another: no merge is, nor a link to a page's own section."""
    return ~found.is_pair() & (found.hashes("page") != found.hashes("target"))


def related_pages(run: Run, kinds: Iterable[str], scope: WikiScope) -> dict[str, list[str]]:
    """By orphan, for those that no page mentions. Both were found when the detectors last learned."""
    related = defaultdict(list)
    for orphans, pages in run.learned("related", "related_pages", kinds):
        kept = among(hash_strings(orphans), orphan_keys(run.wiki)) & ~scope.excludes_targets(orphans)
        kept &= (find(run.wiki.catalog.articles.key, hash_strings(pages)) != ABSENT) & ~scope.excludes_pages(
            pages
        )
        for orphan, page in zip(orphans[kept], pages[kept], strict=True):
            related[orphan].append(page)
    return dict(sorted(related.items()))


def _keys(articles: Array, wiki: Wiki) -> Array:
    """A translation shares its source's links."""
    keys = wiki.catalog.articles.key[articles]
    return keys[~wiki.catalog.is_translation(keys)]
