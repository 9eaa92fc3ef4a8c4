"""What a page passes on to those that transclude it."""

import re

from wikimend.wikitext.tags import closing_tag

_TOKEN = re.compile(
    r"<!--|<(nowiki|pre|noinclude)(?:\s[^<>]*+)?(?<!/)>|</?includeonly\s*+/?>|<noinclude\s*+/>", re.IGNORECASE
)
_ONLY_OPEN, _ONLY_CLOSE = "<onlyinclude>", "</onlyinclude>"


def transcluded(text: str) -> str:
    """Apply `<onlyinclude>`, `<noinclude>` and `<includeonly>`. Comments and `<nowiki>` hide the last two."""
    if _ONLY_OPEN in text and _ONLY_CLOSE in text:
        text = "".join(part.partition(_ONLY_OPEN)[2] for part in text.split(_ONLY_CLOSE))
    pieces, position = [], 0
    never_closed: set[str] = set()
    while token := _TOKEN.search(text, position):
        end, is_kept = _extent(text, token, never_closed)
        pieces.append(text[position : end if is_kept else token.start()])
        position = end
    return "".join(pieces) + text[position:]


def _extent(text: str, token: re.Match[str], never_closed: set[str]) -> tuple[int, bool]:
    """Where the token's reach ends, and whether that stretch is passed on."""
    if token[0] == "<!--":
        close = text.find("-->", token.end())
        return (len(text) if close < 0 else close + 3), True
    if token[1] is None:
        return token.end(), False
    name = token[1].lower()
    closer = None if name in never_closed else closing_tag(name).search(text, token.end())
    if name == "noinclude":
        return (closer.end() if closer else len(text)), False
    if closer is None:
        never_closed.add(name)
    return (closer or token).end(), True
