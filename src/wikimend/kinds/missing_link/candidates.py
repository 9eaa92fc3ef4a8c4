"""Every place where a link might go, with the article that it might reach.

Pages are read as if they had no links, so that the links that they do have can serve as answers.
"""

from dataclasses import dataclass

import numpy as np

from wikimend.columnar.arrays import ABSENT, Array, pick
from wikimend.columnar.groups import Groups
from wikimend.columnar.hashing import combine, mix
from wikimend.columnar.ranges import members
from wikimend.columnar.search import among
from wikimend.index.anchors import AnchorOrigin, Mentions, sense_keys
from wikimend.index.batch import Batch
from wikimend.index.neighbours import name_neighbours
from wikimend.index.wiki import Wiki
from wikimend.kinds.missing_link import filters
from wikimend.kinds.missing_link.overlaps import best_around, best_rival
from wikimend.kinds.missing_link.phrase_counts import PhraseCounts
from wikimend.kinds.missing_link.selection import LinkSpans
from wikimend.learning.out_of_fold import OutOfFoldCounts

LEAST_PRIOR = 0.006
# Editors link early: of the mentions of one sense on one page, one more is kept for each step of the prior.
PRIOR_STEPS = (0, 0.03, 0.1, 0.1, 0.3)
ORPHAN_LINKS = 2  # an article with no more prose links to it than this has no history to judge by
TITLE_PSEUDO_COUNT = 0.3  # a title counts as this much of a link


@dataclass(frozen=True)
class Candidates(LinkSpans):
    """A row for each mention and sense."""

    stems: Array
    prior: Array  # the share of other folds' pages that mention the phrase and link it so
    nth: Array  # how many mentions of this sense stand before it on the page
    mentions: Array  # of this sense on the page
    longer_prior: Array  # the best among longer phrases around it
    crossing_prior: Array  # the best among other candidates that share a word with it
    names_orphan: Array
    in_names: Array  # the share of those mentions that end a longer name, as a surname does
    in_earlier_names: Array  # how many of these stand before it
    # The answers, which no feature may read.
    is_link: Array  # these very words link to the target
    is_undecided: Array  # no earlier mention of this sense is linked
    sense_is_linked: Array  # the phrase links to the target somewhere on the page
    target_is_linked: Array

    def sense_keys(self) -> Array:
        return sense_keys(self.phrase, self.target)


def find_candidates(
    batch: Batch, mentions: Mentions, wiki: Wiki, phrases: OutOfFoldCounts, link_dates: bool
) -> Candidates:
    mention, sense, prior = _plausible_senses(batch, mentions, wiki, phrases)
    span, target = mentions.take(mention), wiki.anchors.senses.target[sense]
    page = batch.page_of(span.first)
    on_page = Groups(combine(span.phrase, target, page))
    is_link, touches_link, target_is_linked = _answers(batch, wiki, span, target)
    ends_name = name_neighbours(batch, span.first, span.stop)[0] != ABSENT
    found = Candidates(
        page=page,
        first=span.first,
        stop=span.stop,
        phrase=span.phrase,
        stems=span.stems,
        target=target,
        sense=sense,
        prior=prior,
        nth=on_page.ranks(),
        mentions=on_page.sizes[on_page.of_row],
        longer_prior=best_around(span.first, span.stop, prior),
        crossing_prior=best_rival(span.first, span.stop, target, prior),
        names_orphan=_names_orphan(wiki, sense, batch.pages.fold[page]),
        in_names=(on_page.sum(ends_name) / on_page.sizes)[on_page.of_row],
        in_earlier_names=on_page.earlier(ends_name),
        is_link=is_link,
        is_undecided=on_page.earlier(touches_link) == 0,
        sense_is_linked=on_page.max(is_link)[on_page.of_row],
        target_is_linked=target_is_linked,
    )
    found = found.take(filters.passes(batch, wiki, found, phrases, link_dates))
    ranks = Groups(combine(found.phrase, found.target, found.page)).ranks()
    return found.take(ranks < np.searchsorted(PRIOR_STEPS, found.prior))


def _plausible_senses(
    batch: Batch, mentions: Mentions, wiki: Wiki, phrases: OutOfFoldCounts
) -> tuple[Array, Array, Array]:
    """Rows of a mention, a sense and its prior. Each phrase is judged once for each fold that has it."""
    fold = batch.pages.fold[batch.page_of(mentions.first)]
    distinct = Groups(combine(mentions.phrase, fold))
    phrase, fold = mentions.phrase[distinct.first], fold[distinct.first]
    stems = mentions.stems[distinct.first]
    at, sense = _known_senses(wiki, phrase, stems, fold)
    target = wiki.anchors.senses.target[sense]

    def share_linked(keys: Array, pseudo_count: Array | float) -> Array:
        in_prose = wiki.anchors.uses.without(fold[at], sense_keys(keys[at], target))[0]
        mentioned = PhraseCounts(*phrases.without(fold[at], keys[at])).mentioned
        return np.minimum((in_prose + pseudo_count) / (np.maximum(mentioned, 0) + 1), 1)

    # A rare form is linked about as often as the phrase's other forms.
    prior = share_linked(phrase, np.maximum(share_linked(stems, TITLE_PSEUDO_COUNT), TITLE_PSEUDO_COUNT))
    kept = (prior >= LEAST_PRIOR) | _names_orphan(wiki, sense, fold[at])
    at, sense, prior = at[kept], sense[kept], prior[kept]
    mention, row = members(at, distinct.of_row)
    return mention, sense[row], prior[row].astype(np.float32)


def _known_senses(wiki: Wiki, phrase: Array, stems: Array, fold: Array) -> tuple[Array, Array]:
    """Pairs of a position and a sense, one for each target: by the words as written, or else by stems."""
    senses = wiki.anchors.senses
    at, sense = np.concatenate([wiki.anchors.senses_of(keys) for keys in (phrase, stems)], axis=1)
    anywhere = wiki.anchors.uses.without(fold[at], sense_keys(senses.phrase[sense], senses.target[sense]))[1]
    # A label that only this fold uses would give its answer away.
    rows = np.flatnonzero((senses.origin[sense] > 0) | (anywhere > 0))
    keys = at[rows] * len(wiki.catalog.articles) + senses.target[sense[rows]]
    rows = rows[np.unique(keys, return_index=True)[1]]
    return at[rows], sense[rows]


def _names_orphan(wiki: Wiki, sense: Array, fold: Array) -> Array:
    senses = wiki.anchors.senses
    is_orphan = wiki.graph.in_links.without(fold, mix(senses.target[sense]))[0] <= ORPHAN_LINKS
    origin = senses.origin[sense]
    return is_orphan & ((origin == AnchorOrigin.TITLE) | (origin == AnchorOrigin.REDIRECT))


def _answers(batch: Batch, wiki: Wiki, span: Mentions, target: Array) -> tuple[Array, Array, Array]:
    """Whether the words are a link to the target, whether they touch one, and whether the prose has one."""
    links, link_targets, at = batch.links, wiki.catalog.targets(batch.links), batch.link_at()
    opening, closing = at[span.first], at[span.stop - 1]
    opens_right, closes_right = (pick(link_targets, link, ABSENT) == target for link in (opening, closing))
    is_link = (
        opens_right & (pick(links.first, opening) == span.first) & (pick(links.stop, opening) == span.stop)
    )
    keys = combine(link_targets, links.page)[links.in_prose]
    here = combine(target, batch.page_of(span.first))
    return (is_link, opens_right | closes_right, among(here, keys))
