"""Whether a phrase means its target here, even if no other sense has an article.

Counts of mentions cannot tell, since plain words may have either sense. So mismatches are planted: the place
of each real link is given the target of another, and trees learn to tell the two apart.
"""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from wikimend.columnar.arrays import ABSENT, Array
from wikimend.columnar.blocks import highest_of_lowest
from wikimend.columnar.hashing import combine
from wikimend.columnar.search import among, find
from wikimend.columnar.table import Table
from wikimend.index.batch import Batch
from wikimend.index.vectors import Profiles
from wikimend.index.wiki import PageFiles, Wiki, WikiFiles
from wikimend.kinds.missing_link.candidates import Candidates
from wikimend.kinds.missing_link.context_counts import named_keys, words_around
from wikimend.kinds.missing_link.model import OPTIONS, Probabilities
from wikimend.kinds.missing_link.wording import terms_in
from wikimend.learning.calibration import log_odds, logistic
from wikimend.learning.features import Examples, Features
from wikimend.learning.out_of_fold import OutOfFoldCounts, PartialCounts, merge_counts
from wikimend.learning.trees import Trees
from wikimend.pipeline.runner import Build
from wikimend.pipeline.store import Artifact, Parts

FEWEST_EXAMPLES, MOST_EXAMPLES = 400, 20_000
ROUNDS = 30
SENSE_OPTIONS = OPTIONS | {"max_depth": 3, "eta": 0.3, "min_child_weight": 5, "colsample_bytree": 1}
WINDOW = 15  # tokens on each side
PRIOR_LOG_ODDS = 3.0  # before its surroundings are read, a likely phrase has the right sense 20 times in 21
WEIGHED_FROM = 0.02  # less likely candidates are many, and are not listed anyway


@dataclass(frozen=True)
class LinkSample(Table):
    key: Array
    target: Array

    def lowest(self) -> Self:
        """In key order, which does not depend on how pages fall into shards."""
        return self.take(np.unique(self.key, return_index=True)[1][: MOST_EXAMPLES // 2])


@dataclass(frozen=True)
class SenseModel:
    cues: Artifact[OutOfFoldCounts]
    trees: Artifact[Trees]

    @classmethod
    def learn(cls, build: Build, pages: PageFiles, found: Parts[Candidates], wiki: WikiFiles) -> Self | None:
        label, each = "Learning senses", (pages.batches, pages.profiles, found)
        cues = build.reduce(label, merge_counts, [build.map(label, count_cues, [pages.batches, found], wiki)])
        sample = build.run(label, gather_links, build.map(label, sample_links, [pages.batches, found]))
        planted = build.map(label, plant_mismatches, each, wiki, cues, sample)
        examples = build.run(label, gather_mismatches, planted)
        if not build.holds(label, are_enough, examples):
            return None
        return cls(cues, build.run(label, train_senses, examples))


def are_enough(examples: Examples) -> bool:
    return len(examples) >= FEWEST_EXAMPLES


def count_cues(batch: Batch, found: Candidates, wiki: Wiki) -> PartialCounts:
    links = found.take(found.is_link)
    cues = _cues(batch, links).values()
    keys = np.concatenate([combine(owner, cue) for owner in _owners(links, wiki).values() for cue in cues])
    return PartialCounts.of(keys, np.resize(batch.pages.fold[links.page], len(keys)), np.ones(len(keys)))


def sample_links(batch: Batch, found: Candidates) -> LinkSample:
    links = found.take(found.is_link)
    return LinkSample(_link_keys(batch, links), links.target).lowest()


def gather_links(parts: Iterable[LinkSample]) -> LinkSample:
    highest = highest_of_lowest((part.key for part in parts), MOST_EXAMPLES // 2)
    return LinkSample.concat(part.take(part.key <= highest) for part in parts).lowest()


def _link_keys(batch: Batch, links: Candidates) -> Array:
    place = links.first - batch.pages.first_token[links.page]
    return combine(batch.pages.key[links.page], place, links.target)


def plant_mismatches(
    batch: Batch, profiles: Profiles, found: Candidates, wiki: Wiki, cues: OutOfFoldCounts, sample: LinkSample
) -> Examples:
    """Targets are dealt out again, so that neither a place nor a target alone gives the answer away."""
    links = found.take(found.is_link)
    place = find(sample.key, _link_keys(batch, links))
    links, place = links.take(place != ABSENT), place[place != ABSENT]
    planted, key = replace(links, target=sample.target[place - 1]), sample.key[place]
    both, is_real = Candidates.concat([links, planted]), np.repeat([True, False], len(links))
    features = _describe(batch, profiles, both, wiki, cues)
    fold, keys = batch.pages.fold[both.page], np.append(key, combine(key, 1))
    examples = Examples(features, is_real, np.ones(len(both)), fold, keys)
    return examples.take(np.tile(planted.target != links.target, 2))


def gather_mismatches(parts: Iterable[Examples]) -> Examples:
    return Examples.sample(parts, MOST_EXAMPLES)


def train_senses(examples: Examples) -> Trees:
    rising = dict.fromkeys(examples.features.names, 1)
    return Trees.fit(examples, ROUNDS, SENSE_OPTIONS | {"monotone_constraints": rising})


def weigh_senses(
    batch: Batch,
    profiles: Profiles,
    found: Candidates,
    probabilities: Probabilities,
    wiki: Wiki,
    cues: OutOfFoldCounts,
    trees: Trees,
) -> Probabilities:
    rows = np.flatnonzero(probabilities.highest() >= WEIGHED_FROM)
    fits = trees.predict(_describe(batch, profiles, found.take(rows), wiki, cues))
    kept = np.ones_like(probabilities.usual)
    kept[rows] = logistic(log_odds(fits) + PRIOR_LOG_ODDS)
    return probabilities.times(kept)


def _describe(
    batch: Batch, profiles: Profiles, found: Candidates, wiki: Wiki, cues: OutOfFoldCounts
) -> Features:
    """More of each speaks for the sense."""
    return Features.of(
        _shared_words(batch, profiles, found, wiki)
        | _cue_lifts(batch, found, wiki, cues)
        | {
            "tag_cosine": profiles.tags.cosines(found.page, wiki.profiles.tags, found.target),
            "links_back": wiki.graph.has_link(found.target, wiki.catalog.rows_of(batch)[found.page]),
        }
    )


def _shared_words(batch: Batch, profiles: Profiles, found: Candidates, wiki: Wiki) -> dict[str, Array]:
    """The phrase's own words are left out, since every sense has them."""
    top, bottom = batch.pages.first_token[found.page], batch.pages.stop_token[found.page]
    row, term = terms_in(batch, wiki, found.first, found.stop)
    own = wiki.profiles.words.get(found.target[row], term) * profiles.words.get(found.page[row], term)
    on_page = profiles.words.cosines(found.page, wiki.profiles.words, found.target)
    window = np.maximum(found.first - WINDOW, top), np.minimum(found.stop + WINDOW, bottom)
    near_row, near_term = terms_in(batch, wiki, *window)
    near = wiki.profiles.words.get(found.target[near_row], near_term)
    near *= ~among(combine(near_row, near_term), combine(row, term))
    return {
        "page_words": on_page - np.bincount(row, own, len(found)),
        "near_words": np.bincount(near_row, near, len(found)),
    }


def _cue_lifts(batch: Batch, found: Candidates, wiki: Wiki, counts: OutOfFoldCounts) -> dict[str, Array]:
    """The links to this target, or to its type, that have this case or neighbour, over those of chance."""
    fold, owners, cues = batch.pages.fold[found.page], _owners(found, wiki), _cues(batch, found)
    keys = {(owner, cue): combine(owners[owner], cues[cue]) for owner in owners for cue in cues}
    links = {pair: sums[0].astype(float) for pair, sums in counts.each_without(fold, keys).items()}
    shares = {cue: links["any", cue] / np.maximum(links["any", "any"], 1) for cue in cues}
    return {
        f"{owner}_{cue}": (count + 0.5) / (links[owner, "any"] * shares[cue] + 0.5)
        for (owner, cue), count in links.items()
        if "any" not in (owner, cue)
    }


def _owners(found: Candidates, wiki: Wiki) -> dict[str, Array]:
    target, target_type = wiki.catalog.articles.key[found.target], wiki.profiles.article_type[found.target]
    return named_keys(any=np.zeros_like(target), target=target, type=target_type)


def _cues(batch: Batch, found: Candidates) -> dict[str, Array]:
    _, before, after, _ = words_around(batch, found)
    case = combine(batch.tokens.shape[found.stop - 1], batch.layout.opens_sentence[found.stop - 1])
    return named_keys(any=np.zeros_like(case), case=case, before=before, after=after)
