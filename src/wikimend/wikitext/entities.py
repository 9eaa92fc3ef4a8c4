"""Character references, read as strictly as MediaWiki reads them."""

import re
from html.entities import html5

_ENTITY = re.compile(r"&(?:([A-Za-z0-9]+;)|#([0-9]{1,20});|#[xX]([0-9A-Fa-f]{1,20});)")


def decode_entities(text: str) -> str:
    """Unlike `html.unescape`, this needs the semicolon: `Cut&copy now` stays as it is."""
    return _ENTITY.sub(_character, text) if "&" in text else text


def _character(match: re.Match[str]) -> str:
    name, decimal, hexadecimal = match.groups()
    if name:
        return html5.get(name, match[0])
    code = int(decimal) if decimal else int(hexadecimal, 16)
    return chr(code) if _is_allowed(code) else "\ufffd"


def _is_allowed(code: int) -> bool:
    return code in (9, 10) or 0x20 <= code < 0x7F or 0xA0 <= code < 0xD800 or 0xE000 <= code <= 0x10FFFF
