"""What people read is a code with arguments, and is worded from the catalogue.

Code compares codes, and never words.
"""

from collections import ChainMap
from collections.abc import Iterable, Mapping
from functools import lru_cache
from itertools import repeat
from typing import Any, Self

from wikimend.messages.catalogue import ENGLISH, NO_LANGUAGE, catalogue, language_for_wiki
from wikimend.messages.formatting import filled

# No wiki's text holds these, since XML forbids them.
_BETWEEN_ARGUMENTS, _BETWEEN_REASONS = "\x1f", "\x1e"


class Message(str):
    """To a program that uses wikimend it is a plain string, in English."""

    code: str
    arguments: tuple[str, ...]

    def __new__(cls, code: str, *arguments: object) -> Self:
        texts = tuple(map(str, arguments))
        message = super().__new__(cls, filled(catalogue(ENGLISH)[code], texts))
        message.code, message.arguments = code, texts
        return message

    def __getnewargs__(self) -> tuple[str, ...]:  # type: ignore[override]
        return self.code, *self.arguments

    def __str__(self) -> str:
        """So that it keeps its code as an argument of another, or of an exception."""
        return self


def for_reader(text: str, language: str) -> str:
    """English stands in for a missing translation. Text that is no message stays as it is."""
    if not isinstance(text, Message):
        return text
    own = language if text.code in catalogue(language) else ENGLISH
    arguments = [for_reader(each, own) for each in text.arguments]
    return filled(catalogue(own)[text.code], arguments, own, isolates=True)


def translated(text: str, language: str, reworded: Mapping[str, str] | None = None) -> str:
    """For a wiki in this language. With no translation it has links and arrows, and no English."""
    if not isinstance(text, Message):
        return text
    own = language_for_wiki(language)
    words = ChainMap(dict(reworded or {}), catalogue(own), catalogue(NO_LANGUAGE))
    return filled(words.get(text.code, "→ $1"), text.arguments, own)


def code_of(text: str) -> str:
    """Empty for text that is no message, such as a reason that an earlier version stored."""
    return text.code if isinstance(text, Message) else ""


def reason(code: str, *arguments: object) -> str:
    """A message as a detector stores it. It is worded only when it is shown, which few are."""
    return _BETWEEN_ARGUMENTS.join([code, *map(str, arguments)])


def reason_column(codes: str | Iterable[str], *arguments: Iterable[str]) -> list[str]:
    """`reason` for many rows at once, in a fifth of the time. One code may serve them all."""
    each = repeat(codes) if isinstance(codes, str) else codes
    return list(map(_BETWEEN_ARGUMENTS.join, zip(each, *arguments, strict=False)))


def stored_code(text: str) -> str | None:
    """To keep beside the words, which still read well if a later version has dropped the code."""
    return reason(text.code, *text.arguments) if isinstance(text, Message) else None


def restored(text: str, code: str | None) -> str:
    try:
        return _read(code) if code else text
    except LookupError:
        return text


def joined_reasons(reasons: Iterable[str]) -> str:
    """For one cell of a table. An empty one is left out."""
    return _BETWEEN_REASONS.join(filter(None, reasons))


def read_reasons(cell: str) -> tuple[Message, ...]:
    return tuple(map(_read, cell.split(_BETWEEN_REASONS))) if cell else ()


def reason_codes(cells: Any) -> Any:
    """Of an Arrow column of cells: each one's codes without their arguments, with spaces between."""
    from pyarrow import compute  # slow to load

    bare = compute.replace_substring_regex(cells, f"{_BETWEEN_ARGUMENTS}[^{_BETWEEN_REASONS}]*", "")
    return compute.replace_substring(bare, _BETWEEN_REASONS, " ")


@lru_cache(1 << 12)
def _read(stored: str) -> Message:
    return Message(*stored.split(_BETWEEN_ARGUMENTS))
