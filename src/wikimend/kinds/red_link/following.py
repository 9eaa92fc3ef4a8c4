"""Takes the detector over to a wiki that has changed, where links turn red and red titles gain an article."""

from dataclasses import replace

import numpy as np

from wikimend.columnar.arrays import ABSENT, Array, pick
from wikimend.columnar.bits import first_of_pair, second_of_pair
from wikimend.columnar.blocks import rows_where
from wikimend.columnar.hashing import hash_strings
from wikimend.columnar.search import among, find
from wikimend.columnar.sorting import distinct
from wikimend.index.batch import Batch
from wikimend.index.incremental.changes import ChangedPages, PageSet, gather_keys
from wikimend.index.incremental.effects import ChangeEffects
from wikimend.index.incremental.update import Update
from wikimend.index.outlines import outlines_of
from wikimend.index.texts import TextFiles
from wikimend.index.wiki import Wiki
from wikimend.kinds.findings import Findings
from wikimend.kinds.red_link.candidates import is_similar
from wikimend.kinds.red_link.detector import RedLinkDetector, names_of
from wikimend.kinds.red_link.likeness import likeness
from wikimend.kinds.red_link.links import RedLinks
from wikimend.kinds.red_link.names import Names, Use, use_keys
from wikimend.kinds.red_link.postings import Postings
from wikimend.kinds.red_link.spelling import Spellings
from wikimend.kinds.red_link.title_index import TitleIndex
from wikimend.pipeline.runner import Build
from wikimend.pipeline.store import Artifact

_LABEL = "Finding red links"


def follow(
    detector: RedLinkDetector, build: Build, update: Update
) -> tuple[RedLinkDetector, Artifact[PageSet]]:
    """The names are brought up to date, and the trees are kept."""
    then, now, effects = update.then.pages, update.now.wiki, update.change_effects
    present = replace(
        detector,
        wiki=now,
        outlines=outlines_of(build, update.now),
        texts=TextFiles.of(update.source.shards),
        names=names_of(build, update.now),
    )
    new_uses = build.run(_LABEL, list_new_uses, detector.names, present.names)
    each = (then.batches, detector.red_links(build, then), detector.check(build, then))
    affected = build.map(_LABEL, find_affected, each, new_uses, now, update.changes, effects)
    return present, build.run(_LABEL, gather_keys, affected)


def list_new_uses(then: Names, now: Names) -> Postings:
    return now.uses.view(
        rows_where(lambda rows: find(then.uses.key, now.uses.key[rows]) == ABSENT, len(now.uses))
    )


def find_affected(
    batch: Batch,
    red: RedLinks,
    found: Findings,
    new_uses: Postings,
    wiki: Wiki,
    changes: ChangedPages,
    effects: ChangeEffects,
) -> PageSet:
    """Pages with a link that has turned red, that may have a new answer, or whose answer may have moved."""
    links, target = batch.links, found.hashes("target")
    has_moved = effects.reached.has(target) | (changes.has(target) & (found.section != ""))
    relinked = effects.titles.has(links.title_key) | effects.titles.has(links.variant_key)
    relinked[red.link[_may_have_new_answer(red.title, new_uses, wiki, effects)]] = True
    pages = distinct(np.append(batch.pages.key[links.page[relinked]], found.hashes("page")[has_moved]))
    return PageSet(pages[~changes.has(pages)])


def _may_have_new_answer(titles: Array, new_uses: Postings, wiki: Wiki, effects: ChangeEffects) -> Array:
    """Only the few new titles are searched, and not the whole wiki's."""
    known, asked = wiki.catalog.titles, sorted(set(titles))
    rows = find(known.key, effects.titles.key)
    rows = rows[pick(known.article, rows, ABSENT) != ABSENT]
    if not asked or not len(rows) + len(new_uses):
        return np.zeros(len(titles), bool)
    red = Spellings(asked)
    is_near = np.any([new_uses.counts(use_keys(red.key, use)) > 0 for use in Use], axis=0)
    if len(rows):
        new = Spellings(known.title[rows].tolist())
        index = TitleIndex.of(new, np.arange(len(rows)))
        pairs, _ = index.similar(red, np.zeros(len(asked), bool))
        query = first_of_pair(pairs)
        alike = likeness(red.letters[query], new.letters[second_of_pair(pairs)])
        is_near[query[is_similar(alike, red.is_ideographic[query])]] = True
        is_near[first_of_pair(np.append(index.alike_as_wholes(red), index.longer(red)))] = True
    return among(hash_strings(titles), hash_strings(red.names[is_near]))
