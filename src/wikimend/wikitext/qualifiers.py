"""The styles in which a title may set a qualifier beside a name. Which are in use, the index learns."""

import re
from functools import lru_cache
from typing import NamedTuple

USUAL_STYLE = "brackets"
# Each with a mark that such a title must have, which is far quicker to look for.
_STYLES = [
    (style, re.compile(mark), re.compile(form))
    for style, mark, form in (
        (USUAL_STYLE, r"[)）]\Z", r"(?P<name>.+?)(?: \(| ?（)(?P<qualifier>[^()（）]+)[)）]"),
        ("tight brackets", r"\((?<! \()", r"(?P<name>.*[^ ])\((?P<qualifier>[^()]+)\)"),
        ("comma", "[,，]", r"(?P<name>.+)(?:, |，)(?P<qualifier>[^,，]+)"),
        ("subpage", "/", r"(?P<name>.+)/(?P<qualifier>[^/]+)"),
        ("prefix", "[:：]", r"(?P<qualifier>[^:：]+)[:：] ?(?P<name>.+)"),
    )
]
_HAS_MARK = re.compile("[)）,，/:：]")


class Reading(NamedTuple):
    style: str
    name: str
    qualifier: str


def readings(title: str) -> tuple[Reading, ...]:
    """Each way in which the title could be a name with a qualifier."""
    return _readings(title) if _HAS_MARK.search(title) else ()


@lru_cache(maxsize=1 << 15)
def _readings(title: str) -> tuple[Reading, ...]:
    matches = ((style, mark.search(title) and form.fullmatch(title)) for style, mark, form in _STYLES)
    found = (Reading(style, match["name"], match["qualifier"]) for style, match in matches if match)
    # "Festival/2022" is one edition of its subject, and no other sense of the name.
    return tuple(each for each in found if each.style == USUAL_STYLE or any(map(str.isalpha, each.qualifier)))


def usual_reading(title: str) -> Reading:
    """`Mercury (planet)`, which holds on every wiki. Any other title is all name."""
    return next((each for each in readings(title) if each.style == USUAL_STYLE), Reading("", title, ""))
