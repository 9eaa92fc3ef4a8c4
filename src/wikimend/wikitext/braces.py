"""Templates, parser functions and parameters."""

import re
from functools import lru_cache

from wikimend.site import TEMPLATE
from wikimend.wikitext.grammar import INVISIBLE, Grammar
from wikimend.wikitext.nodes import MaskType, Template, Title, fast_constructor
from wikimend.wikitext.state import Match, Opener, Walk
from wikimend.wikitext.titles import parse_target

_NAME = re.compile(rf"(?>(?:[^{{}}\[<|]++|{INVISIBLE})*)(?=\||\}}\}})")
_INVISIBLE = re.compile(INVISIBLE)
_MODIFIER = re.compile(r"\A(?:safesubst|subst|msgnw|msg|raw):\s*", re.IGNORECASE)
_VARIABLE = re.compile(
    r"[!=]|(?:CURRENT|LOCAL)(?:YEAR|MONTH|DAY|DOW|WEEK|HOUR|TIME|VERSION)\w*|(?:REVISION|NUMBEROF)[A-Z12]+"
    r"|(?:FULL|BASE|SUB|ROOT|TALK|SUBJECT|ARTICLE)?PAGENAMEE?|(?:NAME|TALK|SUBJECT|ARTICLE)SPACE(?:E|NUMBER)?"
    r"|SITENAME|SERVER(?:NAME)?|(?:SCRIPT|STYLE|ARTICLE)PATH|PAGE(?:ID|LANGUAGE)|CONTENTLANG(?:UAGE)?"
    r"|DIR(?:ECTION)?MARK"
)
_FUNCTION = re.compile(
    r"DEFAULT(?:CATEGORY)?SORT(?:KEY)?|DISPLAYTITLE|[LU]C(?:FIRST)?|(?:FULL|LOCAL|CANONICAL)URLE?|NSE?|INT"
    r"|(?:URL|ANCHOR)ENCODE|FORMATNUM|PAD(?:LEFT|RIGHT)|PLURAL|GRAMMAR|GENDER|BIDI|FILEPATH|PAGESIZE"
    r"|PAGESIN[A-Z]+|NUM(?:BER)?INGROUP|PROTECTION(?:LEVEL|EXPIRY)|SHORTDESC"
)
_new_template = fast_constructor(Template)


def template(walk: Walk, match: Match) -> int:
    """Two opening braces, and perhaps all the rest."""
    start, end = match.span()
    if not match["template"]:
        return push(walk, Opener(start, start + 2, 2), end)
    _add_template(walk, match["name"], start, end)
    if not walk.depth:
        walk.found.masks.append((start, end, MaskType.TEMPLATE))
    return end


def open_braces(walk: Walk, match: Match) -> int:
    start, end = match.span()
    return push(walk, Opener(start, end, end - start), end)


def push(walk: Walk, opener: Opener, resume: int) -> int:
    if literal_end := walk.literal.get(opener.start):
        walk.mask(opener.start, literal_end, MaskType.MARKUP)
        return literal_end
    walk.openers.append(opener)
    walk.depth += 1
    return resume


def close_braces(walk: Walk, match: Match) -> int:
    """An open `[[` hides closing braces from the template around it, as it does in MediaWiki."""
    position, end = match.span()
    while end - position >= 2 and walk.openers and walk.openers[-1].braces:
        position = _close_innermost(walk, position, end - position)
    if end - position < 2:
        return position
    walk.mask(position, end, MaskType.MARKUP)
    return end


def _close_innermost(walk: Walk, position: int, available: int) -> int:
    opener = walk.openers[-1]
    used = min(opener.braces, available, 3)  # three make a parameter
    opener.braces -= used
    opener.end = start = opener.start + opener.braces
    end = position + used
    if opener.braces < 2:
        walk.openers.pop()
        walk.depth -= 1
    if used == 2 and (name := _NAME.match(walk.text, start + 2, end)):
        _add_template(walk, name[0], start, end)
    if not walk.depth:
        walk.mask(start, end, MaskType.TEMPLATE)
    return end


def _add_template(walk: Walk, raw_name: str, start: int, end: int) -> None:
    if title := _template_title(raw_name, walk.grammar):
        walk.found.templates.append(_new_template((title.name, start, end, walk.depth, title.namespace)))


@lru_cache(maxsize=1 << 14)
def _template_title(raw: str, grammar: Grammar) -> Title | None:
    name = _MODIFIER.sub("", _INVISIBLE.sub("", raw).strip())
    if name.startswith("#") or _is_magic(name, grammar):
        return None
    title = parse_target(name, grammar.site, TEMPLATE)
    return title if isinstance(title, Title) else None


def _is_magic(name: str, grammar: Grammar) -> bool:
    word, colon, _ = name.partition(":")
    word = grammar.magic_ids.get(word, word)
    return bool(_VARIABLE.fullmatch(word) or (colon and _FUNCTION.fullmatch(word.upper())))
