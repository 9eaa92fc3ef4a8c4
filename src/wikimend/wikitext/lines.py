"""Markup that counts only at the start of a line: headings, tables, indented code and rules."""

import re

from wikimend.wikitext.grammar import INVISIBLE, TABLE_END
from wikimend.wikitext.nodes import MaskType
from wikimend.wikitext.state import Match, Walk

_LINE_START = re.compile(
    rf"(?>{INVISIBLE}*)(?:(?P<heading>=)|[ \t:]*+(?>{INVISIBLE}*)(?P<table>\{{\|)|(?P<rule>-{{4,}})"
    rf"|[ \t]*+(?:(?P<table_end>{TABLE_END})|(?P<row>\|-))|(?P<cell>[|!])|(?P<indent> )(?=[ \t]*+[^\n]))"
)
_DEEPEST_LEVEL = 6
_LAST_SWITCHES = re.compile(r"(?<==)(?:[ \t]*+__[A-Z]++__)++\Z")  # removed before headings are read


def line(walk: Walk, match: Match) -> int:
    end_line(walk, match.start())
    return start_line(walk, match.end())


def start_line(walk: Walk, position: int) -> int:
    """Note what the line opens. Comments before its marker are left for the walk to find."""
    match = _LINE_START.match(walk.text, position, walk.end)
    if match is None or match.lastgroup is None:
        return position
    marker, start = match.lastgroup, match.start(match.lastgroup)
    if marker == "heading":
        walk.line = (start, MaskType.HEADING)
    elif marker == "table":
        walk.tables.append(start)
        walk.attributes = range(start, walk.line_end(start))
    elif walk.tables:
        _continue_table(walk, marker, match.end())
    elif marker == "rule":
        walk.mask(start, match.end(), MaskType.MARKUP)
    else:
        # Rows outside any table belong to one that a template has opened.
        walk.line = (start, MaskType.CODE if marker == "indent" else MaskType.TABLE)
    return position


def _continue_table(walk: Walk, marker: str, end: int) -> None:
    if marker == "table_end":
        walk.mask(walk.tables.pop(), end, MaskType.TABLE)
    elif marker == "row":
        walk.attributes = range(end, walk.line_end(end))


def end_line(walk: Walk, end: int) -> None:
    """Newlines inside templates, comments and references never get here, so a line can span them."""
    if walk.external is not None:
        walk.mask(walk.external, end, MaskType.EXTERNAL)
        walk.external = None
    if walk.line is None:
        return
    (start, mask_type), walk.line = walk.line, None
    if mask_type is MaskType.HEADING and not _add_heading(walk, start, end):
        mask_type = MaskType.MARKUP
    walk.mask(start, end, mask_type)


def plain_heading(walk: Walk, match: Match) -> int:
    start, end = match.span("plain_heading")
    _add_heading(walk, start, end)
    walk.mask(start, end, MaskType.HEADING)
    return end


def nested_heading(walk: Walk, match: Match) -> int:
    """Most templates show their arguments, so a heading in one probably has an HTML id."""
    _add_heading(walk, match.end(), walk.line_end(match.end()))
    return match.end()


def _add_heading(walk: Walk, start: int, end: int) -> bool:
    end = _visible_end(walk, start, end)
    if walk.text[end - 1] == "_" and (switches := _LAST_SWITCHES.search(walk.text, start, end)):
        end = switches.start()
    source = walk.text[start:end]
    opening, closing = len(source) - len(source.lstrip("=")), len(source) - len(source.rstrip("="))
    level = min(opening, closing, (len(source) - 1) // 2, _DEEPEST_LEVEL)
    if level > 0:
        walk.found.headings.append((start, end, level, start + level, end - level))
    return level > 0


def _visible_end(walk: Walk, start: int, end: int) -> int:
    while end > start and (end in walk.invisible or walk.text[end - 1] in " \t\r"):
        end = walk.invisible.get(end, end - 1)
    return end
