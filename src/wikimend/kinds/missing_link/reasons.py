"""Why a link is suggested, in sentences that an editor can check."""

from collections.abc import Sequence
from functools import cache, partial

import numpy as np

from wikimend.columnar.arrays import ABSENT
from wikimend.index.anchors import AnchorOrigin, sense_keys
from wikimend.index.batch import Batch
from wikimend.index.shards import Shard
from wikimend.index.vectors import Profiles
from wikimend.index.wiki import Wiki
from wikimend.kinds.missing_link.candidates import Candidates
from wikimend.kinds.missing_link.context_counts import context_keys
from wikimend.kinds.missing_link.phrase_counts import PhraseCounts
from wikimend.kinds.missing_link.selection import LinkSpans
from wikimend.learning.out_of_fold import OutOfFoldCounts
from wikimend.messages import reason
from wikimend.wikitext.tokens import Shape

FEWEST_LINKS = 3
LEAST_RISE = 0.15  # over the share of all mentions that are linked


def explain_links(
    batch: Batch, wiki: Wiki, chosen: LinkSpans, phrases: OutOfFoldCounts, *more: Sequence[str]
) -> list[list[str]]:
    """Each gets at least one reason, since a phrase is either some link's label or comes from a title."""
    phrase = wiki.anchors.senses.phrase[chosen.sense]  # the words, or their stems
    mentioning = PhraseCounts(*phrases.total(phrase)).anywhere.astype(int)
    in_prose, anywhere = wiki.anchors.uses.total(sense_keys(phrase, chosen.target)).astype(int)
    in_links = wiki.graph.in_degree(chosen.target)
    links_back = wiki.graph.has_link(chosen.target, wiki.catalog.rows_of(batch)[chosen.page])
    page_links = np.bincount(batch.links.page[batch.links.in_prose], minlength=len(batch.pages))[chosen.page]
    columns = (
        map(_usage, in_prose.tolist(), anywhere.tolist(), mentioning.tolist()),
        *more,
        map(cache(partial(_naming, wiki)), chosen.sense.tolist()),
        np.where(links_back, reason("missing-link-links-back"), "").tolist(),
        np.where(in_links == 0, reason("missing-link-orphan-target"), "").tolist(),
        np.where(page_links == 0, reason("missing-link-unlinked-page"), "").tolist(),
    )
    return [[each for each in row if each] for row in zip(*columns, strict=True)]


def explain_surroundings(
    shard: Shard,
    batch: Batch,
    profiles: Profiles,
    chosen: Candidates,
    wiki: Wiki,
    context_counts: OutOfFoldCounts,
) -> list[str]:
    """The word before or after, where editors link the phrase much more often beside it than elsewhere."""
    keys, tokens = context_keys(batch, profiles, chosen, wiki).of_sense, batch.tokens
    is_plain_word = (
        tokens.is_word & (tokens.shape != Shape.NUMBER) & (tokens.letters == tokens.end - tokens.start)
    )
    reasons, to_beat = [""] * len(chosen), chosen.prior + LEAST_RISE
    for code, context, token in (
        ("missing-link-after-word", "sense_before", chosen.first - 1),
        ("missing-link-before-word", "sense_after", chosen.stop),
    ):
        cases, links, _ = context_counts.total(keys[context]).astype(int)
        rows = np.flatnonzero(is_plain_word[token] & (links >= FEWEST_LINKS) & (links > to_beat * cases))
        to_beat[rows] = links[rows] / cases[rows]
        for row, word in zip(rows.tolist(), batch.wikitext(shard, token[rows], token[rows] + 1), strict=True):
            reasons[row] = reason(code, word, links[row], cases[row])
    return reasons


def _usage(in_prose: int, anywhere: int, mentioning: int) -> str:
    if in_prose and mentioning > 1:
        return reason("missing-link-linked-share", in_prose, max(mentioning, in_prose))
    if anywhere:
        return reason("missing-link-linked-on", anywhere)
    return ""


def _naming(wiki: Wiki, sense: int) -> str:
    senses = wiki.anchors.senses
    if senses.title[sense] == ABSENT:
        return ""
    title, origin = wiki.catalog.titles.title[senses.title[sense]], int(senses.origin[sense])
    if origin == AnchorOrigin.TITLE:
        return reason("missing-link-is-title")
    if origin == AnchorOrigin.REDIRECT:
        return reason("missing-link-is-redirect", title)
    return reason("missing-link-is-title-form", title)
