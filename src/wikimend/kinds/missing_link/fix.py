"""Writes each chosen link in the shortest form that works on the wiki."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from wikimend.columnar.arrays import ABSENT, Array
from wikimend.index.anchors import AnchorOrigin
from wikimend.index.batch import Batch
from wikimend.index.catalog import Titles
from wikimend.index.shards import Shard
from wikimend.index.wiki import Wiki
from wikimend.kinds.findings import Findings, LinkChanges
from wikimend.kinds.missing_link import KIND
from wikimend.kinds.missing_link.selection import LinkSpans
from wikimend.wikitext.linking import BareLink, address, new_link, with_prefix


class _Sense(NamedTuple):
    target: int
    title: str
    section: str
    source: int  # the row in `Titles` that gives the words, or ABSENT


class _Written(NamedTuple):
    wikitext: str
    section: str


def write_findings(
    shard: Shard,
    batch: Batch,
    wiki: Wiki,
    chosen: LinkSpans,
    scores: tuple[Array, Array],
    reasons: Sequence[Sequence[str]],
) -> Findings:
    """`scores` are the usual ones, and those that hold when the user asks for the target."""
    start, end = batch.span_of(chosen.first, chosen.stop)
    outside = wiki.anchors.stems.left_outside(batch.tokens, chosen.first)
    origin = wiki.anchors.senses.origin[chosen.sense]
    outside[(origin > 0) & (origin != AnchorOrigin.INFLECTED)] = 0  # all of these letters are the title's
    whole = batch.wikitext(shard, chosen.first, chosen.stop)
    words = [text[cut:] for text, cut in zip(whole, outside.tolist(), strict=True)]
    wanted = list(zip(words, chosen.sense.tolist(), strict=True))
    written = _write_all(list(dict.fromkeys(wanted)), wiki)
    prefixes = batch.pages.link_prefix[chosen.page]
    changes = LinkChanges(
        first=chosen.first,
        stop=chosen.stop,
        start=start + outside,
        end=end,
        target=wiki.catalog.articles.title[chosen.target].tolist(),
        section=[written[each].section for each in wanted],
        replacement=list(map(with_prefix, (written[each].wikitext for each in wanted), prefixes)),
        score=scores[0],
        score_if_asked=scores[1],
        reasons=reasons,
        nth=np.zeros(len(chosen), int),
    )
    return Findings.of(KIND.name, shard, batch, changes)


def _write_all(wanted: list[tuple[str, int]], wiki: Wiki) -> dict[tuple[str, int], _Written]:
    words = [each for each, _ in wanted]
    own = wiki.anchors.senses.take(np.array([sense for _, sense in wanted], int))
    titles = wiki.catalog.articles.title[own.target].tolist()
    senses = map(_Sense, own.target.tolist(), titles, own.section, own.title.tolist())
    forms = wiki.bare_links(words, list(map(address, titles, own.section)))
    written = (_write(wiki.catalog.titles, *each) for each in zip(words, senses, forms, strict=True))
    return dict(zip(wanted, written, strict=True))


def _write(titles: Titles, words: str, sense: _Sense, forms: dict[BareLink, int]) -> _Written:
    """A redirect to a section stays right when that section moves, so it beats any written fragment."""
    target, title, section, source = sense
    fragment = section
    usable = (
        form
        for form, row in forms.items()
        if titles.article[row] == target and (titles.fragment[row] or not fragment)
    )
    if bare := next(usable, None):
        section = titles.fragment[forms[bare]]
    elif source != ABSENT and titles.fragment[source]:
        title, fragment, section = titles.title[source], "", titles.fragment[source]
    return _Written(new_link(words, title, fragment, bare), section)
