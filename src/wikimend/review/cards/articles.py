"""Quick answers about single pages. None of them reads more than the page itself."""

from dataclasses import dataclass
from functools import cached_property, lru_cache
from urllib.parse import parse_qs, quote, urlsplit

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from wikimend.columnar.arrays import ABSENT, Array
from wikimend.index.anchors import sense_keys
from wikimend.runs.run import Run
from wikimend.site import Site
from wikimend.sources.pasted import article_folder
from wikimend.wikitext.html_ids import html_id_of
from wikimend.wikitext.nodes import Scan
from wikimend.wikitext.scanner import scan
from wikimend.wikitext.tokens import phrase_keys

_REMEMBERED_PAGES = 32


@dataclass(frozen=True)
class Article:
    title: str
    url: str | None  # on the wiki itself, if its address is known
    lead: str  # its first lines
    pages_linking: int
    is_disambiguation: bool


@dataclass(frozen=True)
class Sense:
    article: Article
    uses: int  # pages on which the words link there


class ArticleReader:
    def __init__(self, run: Run) -> None:
        self._run, self._wiki, self._site = run, run.wiki, run.source.site
        self.read = lru_cache(_REMEMBERED_PAGES)(self._read)

    def named(self, typed: str) -> Article | None:
        """Through a redirect, if need be."""
        row = self._wiki.catalog.resolve([typed], self._site)[0]
        return None if row == ABSENT else self._article(row)

    def senses(self, words: str) -> list[Sense]:
        """The articles that these words may name, the most used first."""
        names = self._wiki.anchors
        rows = names.senses_of(phrase_keys([words], self._site))[1]
        targets = names.senses.target[rows]
        uses = names.uses.total(sense_keys(names.senses.phrase[rows], targets))[1]
        return [Sense(self._article(targets[at]), int(uses[at])) for at in np.argsort(-uses, kind="stable")]

    def search(self, typed: str, most: int) -> list[Article]:
        """Those with the text in their title or a redirect: the earlier and the shorter, the better."""
        titles = self._wiki.catalog.titles
        place = pc.find_substring(self._folded_titles, _folded(typed)).to_numpy()
        rows = np.flatnonzero((place >= 0) & (titles.article != ABSENT))
        rows = rows[np.lexsort((titles.is_redirect[rows], self._title_lengths[rows], place[rows] > 0))]
        return [self._article(row) for row in list(dict.fromkeys(titles.article[rows].tolist()))[:most]]

    def _read(self, title: str) -> tuple[str, Scan]:
        text = self._run.texts.get(title) or ""
        return text, scan(text, self._site, title)

    def _article(self, row: int) -> Article:
        articles = self._wiki.catalog.articles
        return Article(
            title=articles.title[row],
            url=page_url(self._site, articles.title[row]),
            lead=self._wiki.leads.plain(row, self._site),
            pages_linking=int(self._wiki.graph.in_degree(np.array([row]))[0]),
            is_disambiguation=bool(articles.is_disambiguation[row]),
        )

    @cached_property
    def _folded_titles(self) -> pa.Array:
        """A title has no underscore and no double space, so only its case is left to fold."""
        return pa.array(map(str.casefold, self._wiki.catalog.titles.title), pa.large_string())

    @cached_property
    def _title_lengths(self) -> Array:
        return pc.utf8_length(self._folded_titles).to_numpy()


@lru_cache(1)
def articles_of(run: Run) -> ArticleReader:
    return ArticleReader(run)


def page_url(site: Site, title: str, section: str | None = None) -> str | None:
    """Made like the main page's address, which is all that a dump tells. A dump may lie: only HTTP counts."""
    try:
        base = urlsplit(site.base_url)
    except ValueError:
        return None
    if base.scheme not in ("http", "https") or not base.netloc:
        return None
    name = quote(title.replace(" ", "_"), safe="/:")
    base = base._replace(fragment=quote(html_id_of(section or "")))
    if "title" in parse_qs(base.query) or base.path in ("", "/"):
        return base._replace(query=f"title={name}").geturl()
    return base._replace(path=article_folder(site) + name, query="").geturl()


def _folded(title: str) -> str:
    return " ".join(title.replace("_", " ").casefold().split())
