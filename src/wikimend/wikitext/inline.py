"""The small markup within a line: external links, entities, switches and converter blocks."""

import re

from wikimend.wikitext.nodes import MaskKind
from wikimend.wikitext.state import Match, Walk

_URL_REST = re.compile(r"""(?>(?:[^\s\[\]<>"']++|'(?!'))*)""")
_LONGEST_SCHEME = 32


def entity(walk: Walk, match: Match) -> int:
    walk.mask(*match.span(), MaskKind.MARKUP)
    return match.end()


def magic_link(walk: Walk, match: Match) -> int:
    walk.mask(*match.span(), MaskKind.EXTERNAL)
    return match.end()


def switch(walk: Walk, match: Match) -> int:
    word = match["switch"].upper()
    walk.found.switches.add("DISAMBIG" if word in walk.grammar.disambiguation_switches else word)
    return entity(walk, match)


def url(walk: Walk, match: Match) -> int:
    """Starts from the URL's colon. The walk goes on inside it, since a URL may hold a template."""
    colon, text = match.start(), walk.text
    if colon >= walk.url_end:
        scheme = walk.grammar.scheme.search(text, max(0, colon - _LONGEST_SCHEME), colon)
        start = scheme.start() if scheme else _word_start(text, colon)
        if (scheme or text.startswith("//", colon + 1)) and (rest := _URL_REST.match(text, colon, walk.end)):
            walk.url_end = rest.end()
            walk.mask(start, walk.url_end, MaskKind.EXTERNAL)
    return match.end()


def _word_start(text: str, position: int) -> int:
    """`smb://host` is not linked by MediaWiki, yet is no place for a link either."""
    while position and text[position - 1].isascii() and text[position - 1].isalnum():
        position -= 1
    return position


def open_external(walk: Walk, match: Match) -> int:
    if walk.external is None:
        walk.external = match.start()
    return match.end()


def close_external(walk: Walk, match: Match) -> int:
    end = match.start() + 1
    if walk.external is not None:
        walk.mask(walk.external, end, MaskKind.EXTERNAL)
        walk.external = None
    return end


def open_converter(walk: Walk, match: Match) -> int:
    walk.converters.append(match.start())
    return match.end()


def close_converter(walk: Walk, match: Match) -> int:
    if not walk.converters:
        return match.start() + 1
    walk.mask(walk.converters.pop(), match.end(), MaskKind.MARKUP)
    return match.end()
