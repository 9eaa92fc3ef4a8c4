"""Turns scanned links into columns, and finds the words that each one covers."""

import re
from collections.abc import Sequence

import numpy as np

from wikimend.columnar.arrays import Array
from wikimend.columnar.dictionary import encoded
from wikimend.columnar.hashing import hash_strings
from wikimend.columnar.table import strings
from wikimend.index.batch import Links
from wikimend.site import MAIN, Site
from wikimend.wikitext.linking import LONGEST_TRAIL
from wikimend.wikitext.nodes import Scan, Wikilink
from wikimend.wikitext.titles import variant_key
from wikimend.wikitext.tokens import Shape, Tokens, phrase_spans

_LETTERS = re.compile(rf"[^\W\d_]{{1,{LONGEST_TRAIL}}}\b")


def article_links(scan: Scan) -> list[Wikilink]:
    return [link for link in scan.links if link.namespace == MAIN and link.name]


def link_table(
    text: str, by_page: Sequence[list[Wikilink]], bounds: Array, tokens: Tokens, site: Site
) -> Links:
    """`text` is the pages joined, and `bounds` says where each starts in it."""
    links = [link for own in by_page for link in own]
    page = np.repeat(np.arange(len(by_page)), [len(own) for own in by_page])
    spans = np.array([(k.start, k.end, k.label_start, k.label_end) for k in links], np.int32).reshape(-1, 4)
    start, end, label_start, label_end = (spans + bounds[page, None]).T
    labels = [text[a:b].strip("' ") for a, b in zip(label_start.tolist(), label_end.tolist(), strict=True)]
    trails = [_trail(text, at) for at in end.tolist()]
    in_prose = np.array([link.in_prose for link in links], bool)
    first, stop = _label_tokens(tokens, label_start, label_end)
    names = [link.name for link in links]
    title_key, variants = encoded(hash_strings(names)), [variant_key(name, site) for name in names]
    phrase, head, length = _phrases(tokens, first, stop)
    masked = np.flatnonzero(~in_prose)  # these have no tokens, so their labels are cut here
    written = _phrases(*phrase_spans([labels[row] for row in masked.tolist()], site))
    phrase[masked], head[masked], length[masked] = written
    has_words = in_prose & (stop > first)
    return Links(
        page=page,
        start=spans[:, 0],
        end=spans[:, 1],
        label_start=spans[:, 2],
        label_end=spans[:, 3],
        title_key=title_key,
        variant_key=title_key if variants == names else encoded(hash_strings(variants)),
        fragment=strings([link.fragment for link in links]),
        piped=np.array([link.piped for link in links], bool),
        in_prose=in_prose,
        first=first,
        stop=np.where(in_prose, stop, first),
        phrase=encoded(phrase),
        head=encoded(head),
        length=length,
        trail=strings(trails),
        prefix=_cut(text, tokens.start[first], start * has_words),
        label=_cut(text, label_start, label_end * has_words),
        ending=_cut(text, end, tokens.end[stop - 1] * has_words),
    )


def _label_tokens(tokens: Tokens, label_start: Array, label_end: Array) -> tuple[Array, Array]:
    """Every token that a label touches, so trails count, less the bold or italics around it."""
    first = np.searchsorted(tokens.end, label_start, "right")
    stop = np.maximum(np.searchsorted(tokens.start, label_end), first)
    emphasis = (tokens.shape == Shape.BOLD) | (tokens.shape == Shape.ITALIC)
    first = first + (emphasis[first] & (stop > first))
    return first, stop - (emphasis[stop - 1] & (stop > first))


def _phrases(tokens: Tokens, first: Array, stop: Array) -> tuple[Array, Array, Array]:
    return tokens.phrase_keys(first, stop), tokens.head_keys(first, stop), stop - first


def _trail(text: str, end: int) -> str:
    letters = _LETTERS.match(text, end)
    return letters[0] if letters and letters[0].islower() else ""


def _cut(text: str, start: Array, end: Array) -> Array:
    return strings([text[a:b] for a, b in zip(start.tolist(), end.tolist(), strict=True)])
