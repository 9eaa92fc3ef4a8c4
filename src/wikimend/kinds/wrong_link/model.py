"""Picks a sense for each use: prior weights, which trees correct where a wiki has enough links."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from wikimend.columnar.arrays import ABSENT, Array
from wikimend.columnar.blocks import highest_of_lowest
from wikimend.columnar.hashing import combine, hash_uniform
from wikimend.columnar.search import find
from wikimend.columnar.sorting import distinct
from wikimend.columnar.table import Bundle, Table
from wikimend.index.batch import Batch
from wikimend.kinds.wrong_link.candidates import NameUses
from wikimend.kinds.wrong_link.features import SenseOptions
from wikimend.kinds.wrong_link.namesakes import Namesakes
from wikimend.learning.cross_fitting import CrossFitted
from wikimend.learning.features import Features
from wikimend.learning.softmax import case_numbers, softmax
from wikimend.learning.trees import Trees

# Log-odds against "a sense that has no article", which stands at 0.
WEIGHTS = {
    "share": 0.5,
    "is_primary": 0.3,
    "is_namesake": 0.5,
    "is_this_page": -10.0,
    "sense_lift": 0.2,
    "family_lift": 0.05,
    "genus_lift": 0.05,
    "page_words_lead": 1.5,  # the name itself makes every sense somewhat like the page
    "page_tags": 0.5,
    "links_back": 1.0,
    "near_family": 0.5,
    "near_linked_from": 1.0,
    "near_linking_to": 0.3,
    "line_words": 10.0,
    "qualifier_in_line": 1.0,
    "qualifier_close": 0.7,
}
BIAS = -0.7
UNWRITTEN_MARGIN = 1.0  # where a red link shows that the name has a sense with no article
UNWRITTEN_WORD = 2.0  # for each word nearby that only such a sense's entry has

CROSS_FITTED = CrossFitted(parts=5)
FEWEST_CHOSEN = 100  # links for which an editor picked a sense, before trees are worth growing
ALWAYS_DRAWN_FROM = 0.3  # a link that the weights find this likely to be wrong is always drawn
LEAST_SAMPLED_SHARE = 0.03
MOST_USES = 50_000
TRAINING_ERROR_RATE = 0.05
MISSING_SENSE_RATE = 0.1  # the weight of an example with its answer taken away
ROUNDS = 120
OPTIONS = {
    "max_depth": 7,
    "eta": 0.12,
    "lambda": 5,
    "min_child_weight": 0.3,
    "colsample_bytree": 0.25,
    "max_bin": 64,
    "base_score": 0.0,
}


@dataclass(frozen=True)
class OptionLabels(Table):
    """A row for each option of the uses that are trained on, in the order of `key`."""

    key: Array  # of the use, the same however the wiki was sharded
    fold: Array
    weight: Array
    is_linked: Array
    is_unqualified: Array


@dataclass(frozen=True)
class SenseTrainingSet(Bundle):
    labels: OptionLabels
    features: Features

    @property
    def fold(self) -> Array:
        return self.labels.fold

    def take(self, rows: Array) -> "SenseTrainingSet":
        return SenseTrainingSet(self.labels.take(rows), self.features.take(rows))

    def are_enough(self) -> bool:
        return bool((self.labels.is_linked & ~self.labels.is_unqualified).sum() >= FEWEST_CHOSEN)


@dataclass(frozen=True)
class SenseProbabilities(Table):
    probability: Array  # for each option, that the words mean it, whatever they link to


def draw_examples(batch: Batch, uses: NameUses, options: SenseOptions) -> SenseTrainingSet:
    """Most links are plainly right and tell little, so a sample of those stands for them all."""
    use, is_linked = options.use, options.is_linked
    key = combine(batch.pages.key[uses.page], batch.links.start[uses.link])
    elsewhere = np.bincount(use, softmax(prior_margins(options.features), use) * ~is_linked, len(uses))
    share = np.where(uses.is_unqualified, np.clip(elsewhere / ALWAYS_DRAWN_FROM, LEAST_SAMPLED_SHARE, 1), 1)
    is_drawn = uses.shows_name & ~uses.to_disambiguation & ~uses.is_own_name & (hash_uniform(key, 0) < share)
    is_drawn &= uses.in_prose
    labels = OptionLabels(
        key[use], batch.pages.fold[uses.page[use]], 1 / share[use], is_linked, uses.is_unqualified[use]
    )
    return SenseTrainingSet(labels, options.features).take(is_drawn[use])


def gather_examples(parts: Iterable[SenseTrainingSet]) -> SenseTrainingSet:
    highest = highest_of_lowest((distinct(part.labels.key) for part in parts), MOST_USES)
    kept = [part.take(part.labels.key <= highest) for part in parts]
    training_set = SenseTrainingSet(
        OptionLabels.concat(p.labels for p in kept), Features.concat(p.features for p in kept)
    )
    return training_set.take(np.argsort(training_set.labels.key, kind="stable"))


def prior_margins(features: Features) -> Array:
    return BIAS + (features.only(list(WEIGHTS)).values * np.array(list(WEIGHTS.values()))).sum(axis=1)


def train_without_part(training_set: SenseTrainingSet, part: int) -> Trees:
    training_set = CROSS_FITTED.without(training_set, part)
    labels, features = training_set.labels, training_set.features
    use, start = case_numbers(labels.key), prior_margins(features)
    # An unqualified link may be wrong, so it is only likely to mean what it reaches.
    agreement = np.where(labels.is_linked, 1.0, TRAINING_ERROR_RATE * labels.is_unqualified)

    def objective(learned: Array) -> tuple[Array, Array]:
        fit = softmax(start + learned, use)
        meant = fit * agreement / np.bincount(use, fit * agreement)[use]
        # With the linked sense taken away, no other should take its place.
        stand_in = softmax(np.where(labels.is_linked, -np.inf, start + learned), use)
        stand_in_weight = MISSING_SENSE_RATE * ~labels.is_unqualified
        gradient = fit - meant + stand_in_weight * stand_in
        hessian = fit * (1 - fit) + stand_in_weight * stand_in * (1 - stand_in)
        return labels.weight * gradient, labels.weight * hessian

    return Trees.fit_objective(features, objective, ROUNDS, OPTIONS)


def predict(
    batch: Batch, uses: NameUses, options: SenseOptions, namesakes: Namesakes, models: Iterable[Trees]
) -> SenseProbabilities:
    fold = batch.pages.fold[uses.page[options.use]]
    margins = prior_margins(options.features) + CROSS_FITTED.predict(models, options.features, fold)
    none = UNWRITTEN_MARGIN * (find(namesakes.incomplete, uses.name) != ABSENT)
    margins -= UNWRITTEN_WORD * options.features["unwritten_words"]
    return SenseProbabilities(softmax(margins - none[options.use], options.use))
