"""Learns from a wiki's titles: a redirect has an answer, and an article's own title has none."""

from functools import partial
from pathlib import Path

import numpy as np

from wikimend.columnar.arrays import ABSENT, Array
from wikimend.columnar.blocks import rows_where
from wikimend.columnar.search import find
from wikimend.index.wiki import Wiki
from wikimend.kinds.red_link.candidates import LEAST_LIKENESS, find_candidates
from wikimend.kinds.red_link.names import Names, Use
from wikimend.learning.features import Examples, Features
from wikimend.learning.folds import fold_of
from wikimend.learning.trees import Trees

STARTER = Path(__file__).parent / "starter" / "names.ubj"
MOST_QUERIES = 1500  # redirects, and as many articles
FEWEST_ANSWERS = 60  # below this, the starter does better
WANTED_ODDS = 3  # wanted pages for each red title that has an article
ROUNDS = 80
ODDS_FACTORS = (0.3, 0.8)  # the least and the greatest
OF_ANOTHER = 0.5  # a further factor, for what may be a namesake or a sibling
BY_TOPIC_ALONE = 0.4  # the greatest score, since an article often speaks of what is not its subject
# The least score. Trees learn to distrust headings, since a section often sums up an article of its name.
BY_ONLY_HEADING = 0.05
_USES = (*(use.name.lower() for use in Use), "part", "acronym")
_NAMING = (*_USES, "same_base", "same_in_latin")
_RISING = (
    *_USES,
    *("same", "same_in_latin", "alike", "in_any_order", "bases_alike", "qualifiers_alike", "lead"),
    *("trigrams", "trigram_lead", "odd_words", "odd_prefix", "habit", "word_habit"),
    *("topic", "topic_lead", "context"),
)
_FALLING = ("own_numbers", "other_numbers", "links_both")
_OPTIONS = {
    "max_depth": 4,
    "colsample_bynode": 0.25,  # so that no one clue makes a high score
    "min_child_weight": 0.2,
    "reg_lambda": 1,
    "eta": 0.12,
    "max_bin": 32,
    "monotone_constraints": dict.fromkeys(_RISING, 1) | dict.fromkeys(_FALLING, -1),
}


def examples_of(names: Names, wiki: Wiki, most: int = MOST_QUERIES) -> Examples | None:
    """Only titles that are linked, as red ones are. They are in the order of a hash, so any are a sample."""
    titles = wiki.catalog.titles

    def is_linked(are_redirects: bool, rows: Array) -> Array:
        is_eligible = (titles.article[rows] != ABSENT) & (titles.is_redirect[rows] == are_redirects)
        return is_eligible & (find(names.sources.key, titles.key[rows]) != ABSENT)

    redirects, articles = (rows_where(partial(is_linked, flag), len(titles))[:most] for flag in (True, False))
    asked = titles.take(np.concatenate([redirects, articles]))
    if not len(asked) or (found := find_candidates(asked.title.tolist(), names, wiki)) is None:
        return None
    weight = np.where(asked.is_redirect, 1, WANTED_ODDS * max(len(redirects), 1) / max(len(articles), 1))
    label, key = asked.article[found.query] == found.article, asked.key[found.query]
    return Examples(found.features, label, weight[found.query], fold_of(key), key)


def fit(examples: Examples) -> Trees:
    return Trees.fit(examples, ROUNDS, _OPTIONS)


def train(names: Names, wiki: Wiki) -> Trees:
    """The wiki's own trees, or the starter where it has few redirects."""
    examples = None if names.is_partial[0] else examples_of(names, wiki)
    if examples is None or examples.label.sum() < FEWEST_ANSWERS:
        return Trees.read_ubj(STARTER)
    return fit(examples)


def _may_be_another(features: Features) -> Array:
    """With a qualifier of its own, or another word, as a namesake or a sibling has."""
    has_qualifier = (features["red_qualified"] > 0) & (features["name_qualified"] == 0)
    has_other_word = (features["own_words"] * features["other_words"] > 0) & (features["odd_words"] < 0.7)
    is_vouched_for = features.only(["same", "label", "bold", "habit", "word_habit"]).values.any(axis=1)
    return (has_qualifier | has_other_word) & ~is_vouched_for


def scores(features: Features, trees: Trees, names: Names) -> Array:
    # Real red titles mislead more often than those learned from, above all where many pages are wanted.
    factor, score = np.clip(1 / names.red_per_article[0], *ODDS_FACTORS), trees.predict(features)
    factor = factor * np.where(_may_be_another(features), OF_ANOTHER, 1)
    score = factor * score / (factor * score + 1 - score)
    is_spelt_alike = np.maximum(features["alike"], features["in_any_order"]) >= LEAST_LIKENESS
    is_named = features.only(list(_NAMING)).values.any(axis=1) | is_spelt_alike
    score = np.where(is_named, score, np.minimum(score, BY_TOPIC_ALONE))
    score = np.maximum(score, BY_ONLY_HEADING * (features["heading"] == 1))
    return np.where(features["is_qualifier"] > 0, 0, score)
