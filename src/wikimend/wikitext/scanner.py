"""Find a page's links, templates and headings, and the stretches where no link may go."""

from bisect import bisect_right
from operator import itemgetter

from wikimend.site import Site
from wikimend.wikitext.entities import decode_entities
from wikimend.wikitext.grammar import Grammar, grammar_of
from wikimend.wikitext.html_ids import build_headings, html_id_of
from wikimend.wikitext.nodes import Mask, MaskType, Scan, Wikilink, fast_constructor
from wikimend.wikitext.state import Found, RawLink, RawMask
from wikimend.wikitext.transclusion import transcluded
from wikimend.wikitext.walker import walk_page

__all__ = ["outermost", "scan", "transcluded"]

_FIRST, _SECOND = itemgetter(0), itemgetter(1)
_new_mask, _new_link = fast_constructor(Mask), fast_constructor(Wikilink)
_TRAIL_REACH = 1000  # a trail may follow a comment, and an unclosed one must not cost a search of the page


def scan(text: str, site: Site, title: str) -> Scan:
    """Scan the page `title` (with its namespace's prefix) in linear time. Templates are not expanded."""
    grammar = grammar_of(site)
    found = walk_page(text, grammar, title)
    found.links.sort(key=_FIRST)
    redirect_start = _mask_redirect(text, grammar, found)
    masks = outermost(found.masks)
    links = _build_links(text, grammar, found.links, masks)
    return Scan(
        links=links,
        categories=list(dict.fromkeys(name for _, name in sorted(found.categories))),
        templates=sorted(found.templates, key=_SECOND),
        headings=build_headings(text, found, grammar.site),
        ids=[html_id_of(decode_entities(value)) for _, value in sorted(found.ids)],
        switches=frozenset(found.switches),
        redirect=links[0] if links and links[0].start == redirect_start else None,
        masks=masks,
        image_links=sorted(found.image_links),
    )


def _mask_redirect(text: str, grammar: Grammar, found: Found) -> int | None:
    """Where a redirect's link would start. Its line is masked even without one, lest we supply it."""
    match = grammar.redirect.match(text)
    if match is None:
        return None
    line_end = text.find("\n", match.end())
    found.masks.insert(0, (0, len(text) if line_end < 0 else line_end, MaskType.MARKUP))
    # A redirect to a category does not put the page in it.
    found.categories = [category for category in found.categories if category[0] != match.end()]
    return match.end()


def outermost(masks: list[RawMask]) -> list[Mask]:
    """Of two masks that cross, the later one keeps only what sticks out."""
    masks.sort(key=_SECOND, reverse=True)
    masks.sort(key=_FIRST)
    kept, covered = [], 0
    for start, end, mask_type in masks:
        if end > covered:
            kept.append(_new_mask((max(covered, start), end, mask_type)))
            covered = end
    return kept


def _build_links(text: str, grammar: Grammar, found: list[RawLink], masks: list[Mask]) -> list[Wikilink]:
    links = []
    mask_ends = [mask.end for mask in masks]
    for start, end, title, label_start, label_end, piped in found:
        if title is None:
            continue
        index = bisect_right(mask_ends, start)
        in_prose = index == len(masks) or masks[index].start > start
        has_words = label_start < label_end
        trail = grammar.trail.match(text, end, end + _TRAIL_REACH) if grammar.trail and has_words else None
        first = _prefix_start(text, grammar, start) if grammar.prefix and has_words else start
        last = trail.end() if trail else end
        links.append(_new_link((start, end, *title, label_start, label_end, last, piped, in_prose, first)))
    return links


def _prefix_start(text: str, grammar: Grammar, position: int) -> int:
    while position and grammar.prefix and grammar.prefix.match(text, position - 1):
        position -= 1
    return position
