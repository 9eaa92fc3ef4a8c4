"""Why a pair is listed, in sentences that an editor can check."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from wikimend.detectors.merge.affinity import shared_text
from wikimend.detectors.merge.signs import Signs
from wikimend.detectors.merge.verdicts import Verdicts


class _Pair(NamedTuple):
    text: float
    shared: float
    same_spelling: bool
    names: float
    extends_title: bool
    has_heading: bool
    links_out: float
    links_back: float
    is_look_alike: bool


def evidence_for(signs: Signs, verdicts: Verdicts) -> list[list[str]]:
    page, target, common = signs.one, signs.other, signs.common
    columns: tuple[Any, ...] = (
        common.text,
        shared_text(signs),
        common.same_spelling,
        common.names,
        (target.extra == 0) & (page.extra != 0),
        page.title_in_headings > 0.99,
        page.links,
        target.links,
        verdicts.is_look_alike,
    )
    return [list(_sentences(_Pair(*row))) for row in zip(*(each.tolist() for each in columns), strict=True)]


def _sentences(pair: _Pair) -> Iterator[str]:
    alike = f"Their wording is {pair.text:.0%} alike"
    yield alike + (f"; about {pair.shared:.0%} of the shorter is word for word" if pair.shared >= 0.1 else "")
    if pair.same_spelling:
        yield "The titles differ only in case, accents, spaces or punctuation"
    elif pair.names:
        yield "Both give their subject the same name"
    elif pair.extends_title:
        yield "Its title is the target's with words added"
    if pair.has_heading:
        yield "The target's headings have the words of its title"
    if pair.links_out and pair.links_back:
        yield "They link to each other"
    elif pair.links_out or pair.links_back:
        yield "It links to the target" if pair.links_out else "The target links to it"
    if pair.is_look_alike:
        yield "But they look like a series, translations, subpages or namesakes"
