"""Write pages as MediaWiki's export XML."""

import re
from collections.abc import Iterable
from pathlib import Path
from xml.sax.saxutils import escape, quoteattr

from wikimend.site import Namespace, Site
from wikimend.sources.page import Page

_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def write_dump(path: Path, site: Site, pages: Iterable[Page]) -> None:
    """Write an uncompressed dump, which `open_dump` and MediaWiki's importer both read."""
    with path.open("w", encoding="utf-8", newline="\n") as file:
        file.write(_header(site))
        file.writelines(map(_page, pages))
        file.write("</mediawiki>\n")


def _header(site: Site) -> str:
    return (
        '<mediawiki xmlns="http://www.mediawiki.org/xml/export-0.11/" version="0.11"'
        f" xml:lang={quoteattr(site.language)}>\n"
        f"<siteinfo><sitename>{_text(site.name)}</sitename><base>{_text(site.base_url)}</base>\n"
        f"<namespaces>\n{''.join(map(_namespace, site.namespaces))}</namespaces></siteinfo>\n"
    )


def _namespace(namespace: Namespace) -> str:
    case = "case-sensitive" if namespace.case_sensitive else "first-letter"
    return f'<namespace key="{namespace.id}" case="{case}">{_text(namespace.name)}</namespace>\n'


def _page(page: Page) -> str:
    redirect = "" if page.redirect is None else f"<redirect title={quoteattr(page.redirect)}/>"
    return (
        f"<page><title>{_text(page.title)}</title><ns>{page.namespace}</ns><id>{page.id}</id>{redirect}\n"
        f"<revision><id>{page.revision}</id><timestamp>{_text(page.timestamp)}</timestamp>"
        "<model>wikitext</model><format>text/x-wiki</format>\n"
        f'<text xml:space="preserve">{_text(page.text)}</text></revision></page>\n'
    )


def _text(text: str) -> str:
    # MediaWiki replaces what XML cannot hold in the same way. A bare CR would be read back as LF.
    return escape(_NOT_IN_XML.sub("\ufffd", text), {"\r": "&#13;"})
