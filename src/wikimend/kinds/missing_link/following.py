"""Takes the models over to a wiki that has changed, so that they link to its new articles too."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np

from wikimend.columnar.arrays import ABSENT, Array, pick
from wikimend.columnar.blocks import rows_where
from wikimend.columnar.search import find
from wikimend.columnar.sorting import distinct
from wikimend.columnar.table import Bundle
from wikimend.index.anchor_builder import dictionary_of
from wikimend.index.anchors import AnchorDictionary, Mentions
from wikimend.index.batch import Batch
from wikimend.index.incremental.changes import PageSet, gather_keys, pages_among
from wikimend.index.incremental.effects import ChangeEffects
from wikimend.index.incremental.update import Update
from wikimend.index.mentions import find_mentions
from wikimend.index.scanning import scan_shard
from wikimend.index.wiki import Wiki
from wikimend.kinds.missing_link.detector import MissingLinkDetector
from wikimend.kinds.missing_link.phrase_counts import count_phrases
from wikimend.learning.out_of_fold import OutOfFoldCounts, PartialCounts
from wikimend.pipeline.runner import Build
from wikimend.pipeline.store import Artifact

_LABEL = "Looking for new names"


@dataclass(frozen=True)
class NewMentions(Bundle):
    counts: PartialCounts  # of the phrases that were not known
    pages: PageSet  # that mention a new title, and do not link where it leads


def follow(
    detector: MissingLinkDetector, build: Build, update: Update
) -> tuple[MissingLinkDetector, Artifact[PageSet]]:
    """The counts of phrases are brought up to date, and those of their surroundings are kept."""
    then, now, statistics = update.then.wiki, update.now.wiki, detector.scorer.statistics
    new_names = build.run(_LABEL, list_new_names, then, now, update.change_effects)
    seen = build.map(_LABEL, look_for_names, [update.kept.batches], new_names, then, now)
    stale = pages_among(build, update.then.pages.shards, update.changes)
    removed = build.map(_LABEL, count_mentions, [build.map(_LABEL, scan_shard, [stale], then.site)], then)
    added = build.map(_LABEL, count_mentions, [update.edited.batches], now)
    phrases = build.run(_LABEL, recount, statistics.phrases, removed, added, seen)
    scorer = replace(detector.scorer, statistics=replace(statistics, wiki=now, phrases=phrases))
    return replace(detector, scorer=scorer), build.run(_LABEL, mentioning_pages, seen)


def list_new_names(then: Wiki, now: Wiki, change_effects: ChangeEffects) -> AnchorDictionary:
    """Only the senses that come from a new title keep their `title`."""
    senses = now.anchors.senses

    def is_titled(rows: Array) -> Array:
        return change_effects.titles.has(pick(now.catalog.titles.key, senses.title[rows]))

    known = then.anchors.senses.phrase
    rows = rows_where(lambda at: is_titled(at) | (find(known, senses.phrase[at]) == ABSENT), len(senses))
    no_uses = OutOfFoldCounts.of(*np.zeros((3, 0), np.uint64))
    new = senses.view(rows, title=np.where(is_titled(rows), senses.title[rows], ABSENT))
    return dictionary_of(new, no_uses, now.anchors.stems)


def look_for_names(batch: Batch, new_names: AnchorDictionary, then: Wiki, now: Wiki) -> NewMentions:
    found = new_names.mentions(batch.tokens)
    found = found.take(found.first < pick(batch.pages.stop_token, batch.page_of(found.first)))
    known = then.anchors.senses.phrase
    uncounted = found.take((find(known, found.phrase) == ABSENT) & (find(known, found.stems) == ABSENT))
    return NewMentions(count_phrases(batch, uncounted, now), _unlinked(batch, found, new_names, now))


def count_mentions(batch: Batch, wiki: Wiki) -> PartialCounts:
    return count_phrases(batch, find_mentions(batch, wiki), wiki)


def recount(
    phrases: OutOfFoldCounts,
    removed: Iterable[PartialCounts],
    added: Iterable[PartialCounts],
    seen: Iterable[NewMentions],
) -> OutOfFoldCounts:
    return OutOfFoldCounts.merge(
        [phrases, *(each.negated() for each in removed), *added, *(each.counts for each in seen)]
    )


def mentioning_pages(seen: Iterable[NewMentions]) -> PageSet:
    return gather_keys(each.pages for each in seen)


def _unlinked(batch: Batch, found: Mentions, new_names: AnchorDictionary, wiki: Wiki) -> PageSet:
    at, sense = new_names.senses_of(np.append(found.phrase, found.stems))
    mention = at % max(len(found), 1)
    page, target = batch.page_of(found.first[mention]), new_names.senses.target[sense]
    is_open = (new_names.senses.title[sense] != ABSENT) & ~wiki.catalog.articles.is_disambiguation[target]
    is_open &= ~wiki.graph.has_link(wiki.catalog.rows_of(batch)[page], target)
    return PageSet(distinct(batch.pages.key[page[is_open]]))
