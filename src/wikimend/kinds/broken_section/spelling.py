"""The other ways in which a fragment may be written."""

import re
import unicodedata
from urllib.parse import quote, unquote

_DOT_CODES = re.compile(r"(?:\.[0-9A-F]{2})+")
_LETTERS = re.compile(r"[^\W_]++|(?<=\w)[+#]++(?!\w)")


def dot_encoded(html_id: str) -> str:
    """The second id that MediaWiki gives a heading, for links from before 2017."""
    return quote(html_id, safe=":", errors="replace").replace("~", "%7E").replace("%", ".")


def dot_decoded(fragment: str) -> str:
    """A guess, since "1.20" reads like a code too. Codes of letters and digits were never written."""

    def decode(codes: re.Match[str]) -> str:
        text = unquote(codes[0].replace(".", "%"))
        is_code = text.isprintable() and not re.search(r"[0-9A-Za-z \ufffd]", text)
        return text if is_code else codes[0]

    return _DOT_CODES.sub(decode, fragment)


def loose(text: str) -> str:
    """The same for texts that differ only in case, spacing or punctuation. "C++" is not "C"."""
    return "".join(_LETTERS.findall(unicodedata.normalize("NFKC", text).casefold()))
