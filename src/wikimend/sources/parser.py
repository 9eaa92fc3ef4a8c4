"""MediaWiki's export XML, schemas 0.3 to 0.11, fed in chunks.

No tree is built, so a page with a long history takes the memory of three revisions.
"""

import re
from typing import NamedTuple, NoReturn
from xml.parsers import expat

from wikimend.errors import InputError
from wikimend.site import MAIN, Namespace, Site
from wikimend.sources.page import Page

_GET_A_DUMP = "Use an XML dump from Special:Export, dumpBackup.php or dumps.wikimedia.org."
_MISTAKEN_FILES = (
    (re.compile(rb"<!doctype html|<html", re.IGNORECASE), "a web page"),
    (re.compile(rb"\A\s*[\[{]"), "JSON"),
    (re.compile(rb"\A-- |CREATE TABLE|INSERT INTO"), "an SQL dump"),
    (re.compile(rb"\A.{257}ustar", re.DOTALL), "a tar archive"),
)
# Before content models, these pages were code by their title alone.
_CODE_NAMESPACES, _CODE_SUFFIXES = (2, 8), (".css", ".js")
_REDIRECT = re.compile(r"\s*[#＃][^\s\[]{1,40}\s*:?\s*\[\[")  # in any language


class _Revision(NamedTuple):
    timestamp: str
    id: int
    model: str | None
    text: str | None


class ExportParser:
    """Call `feed` with each chunk and then `close`, taking the finished pages from `pages`."""

    def __init__(self, source: str) -> None:
        self.site: Site | None = None
        self.pages: list[Page] = []
        self._source = source
        self._head = b""
        self._language = ""
        self._namespaces: list[Namespace] = []
        self._prefixes: dict[str, int] = {}
        self._seen_stub = self._seen_text = False
        self._newest: _Revision | None = None
        self._newest_article: _Revision | None = None
        # For each open element, the text of its finished children by name.
        self._fields: list[dict[str, str]] = []
        self._attributes: dict[str, str] = {}
        self._characters: list[str] = []
        self._expat = expat.ParserCreate()
        self._expat.buffer_text = True
        self._expat.buffer_size = 1 << 16
        self._expat.StartElementHandler = self._start_root
        self._expat.EndElementHandler = self._end
        self._expat.CharacterDataHandler = self._characters.append
        self._expat.EntityDeclHandler = self._expat.SkippedEntityHandler = self._refuse_entities

    def feed(self, chunk: bytes) -> None:
        self._head = self._head or chunk[:1024]
        try:
            self._expat.Parse(chunk)
        except (expat.ExpatError, ValueError, LookupError) as error:  # also bad ids and encodings
            if not self._fields:
                self._refuse_file()
            line = self._expat.CurrentLineNumber
            self._fail(f"has damaged XML at line {line}. Download or export it again.", error)

    def close(self) -> None:
        if not self._head:
            self._fail("is empty. Download or export it again.")
        try:
            self._expat.Parse(b"", True)
        except expat.ExpatError as error:
            if not self._fields and b"<mediawiki" not in self._head:
                self._refuse_file()
            self._fail("is cut off before the end of the dump. Download or export it again.", error)
        if self._seen_stub and not self._seen_text:
            self._fail("is a stub dump, with no page text. Use one with text, such as pages-articles.")

    def _start_root(self, name: str, attributes: dict[str, str]) -> None:
        if name != "mediawiki":
            self._refuse_file()
        self._language = attributes.get("xml:lang", "")
        self._fields += [{}, {}]
        self._expat.StartElementHandler = self._start

    def _start(self, _name: str, attributes: dict[str, str]) -> None:
        self._fields.append({})
        self._attributes = attributes
        self._characters.clear()

    def _end(self, name: str) -> None:
        fields = self._fields.pop()
        match name:
            case "text":
                self._end_text()
            case "revision":
                self._end_revision(fields)
            case "page":
                self._end_page(fields)
            case "redirect":
                self._fields[-1][name] = self._attributes.get("title", "")
            case "namespace":
                self._end_namespace()
            case "siteinfo" | "mediawiki":
                self._settle_site(fields)
            case _:
                self._fields[-1][name] = "".join(self._characters).strip()

    def _end_text(self) -> None:
        attributes = self._attributes
        if self._characters:
            self._seen_text = True
        elif "deleted" in attributes:
            return
        elif attributes.get("bytes") != "0" and attributes.keys() & {"bytes", "id", "location"}:
            self._seen_stub = True
            return
        self._fields[-1]["text"] = "".join(self._characters)

    def _end_revision(self, fields: dict[str, str]) -> None:
        revision = _Revision(
            fields.get("timestamp", ""), int(fields.get("id") or 0), fields.get("model"), fields.get("text")
        )
        # Imports put old revisions late in a history, and give them high ids.
        self._newest = _newer(revision, self._newest)
        if revision.text and not _REDIRECT.match(revision.text):
            self._newest_article = _newer(revision, self._newest_article)

    def _end_page(self, fields: dict[str, str]) -> None:
        self._settle_site({})
        revision, self._newest = self._newest, None
        article, self._newest_article = self._newest_article, None
        title = fields.get("title")
        if not title or revision is None or revision.text is None:
            return
        namespace = int(fields["ns"]) if fields.get("ns") else self._namespace_of(title)
        if _is_wikitext(revision.model, namespace, title):
            page_id, redirect = int(fields.get("id") or 0), fields.get("redirect")
            former = article.text if article and article is not revision and revision.text else None
            self.pages.append(
                Page(
                    page_id,
                    namespace,
                    title,
                    redirect,
                    revision.id,
                    revision.timestamp,
                    revision.text,
                    former or "",
                )
            )

    def _namespace_of(self, title: str) -> int:
        prefix, colon, _ = title.partition(":")
        return self._prefixes.get(prefix, MAIN) if colon else MAIN

    def _end_namespace(self) -> None:
        key, name = int(self._attributes["key"]), "".join(self._characters).strip()
        # Old schemas state the case once, in the siteinfo around the list.
        case = self._attributes.get("case") or self._fields[-2].get("case")
        self._namespaces.append(Namespace(key, name, case_sensitive=case == "case-sensitive"))
        self._prefixes[name] = key

    def _settle_site(self, siteinfo: dict[str, str]) -> None:
        self.site = self.site or Site(
            name=siteinfo.get("sitename", ""),
            base_url=siteinfo.get("base", ""),
            language=self._language or Site().language,
            namespaces=tuple(self._namespaces),
        )

    def _refuse_entities(self, *_: object) -> NoReturn:
        self._fail(f"uses XML entities of its own, which MediaWiki never writes. {_GET_A_DUMP}")

    def _refuse_file(self) -> NoReturn:
        what = next((f"{what}, " for pattern, what in _MISTAKEN_FILES if pattern.search(self._head)), "")
        self._fail(f"is {what}not a MediaWiki XML dump. {_GET_A_DUMP}")

    def _fail(self, problem: str, cause: Exception | None = None) -> NoReturn:
        raise InputError(f"{self._source} {problem}") from cause


def _newer(revision: _Revision, other: _Revision | None) -> _Revision:
    return revision if other is None or revision[:2] >= other[:2] else other


def _is_wikitext(model: str | None, namespace: int, title: str) -> bool:
    if model:
        return model == "wikitext"
    return not (namespace in _CODE_NAMESPACES and title.endswith(_CODE_SUFFIXES))
