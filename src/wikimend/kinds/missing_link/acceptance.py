"""Where what an editor would accept differs from what editors have done, which is all that the models learn.

A distinctive name that stays plain was mostly overlooked. A rare label that stays plain mostly means
something else.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np

from wikimend.columnar.arrays import Array
from wikimend.columnar.table import Bundle
from wikimend.index.anchors import AnchorOrigin, sense_keys
from wikimend.index.batch import Batch
from wikimend.index.wiki import Wiki
from wikimend.kinds.missing_link.candidates import Candidates
from wikimend.kinds.missing_link.completeness import share_made
from wikimend.kinds.missing_link.filters import links_cutting_name
from wikimend.learning.features import Examples, Features
from wikimend.wikitext.tokens import Shape

NAME_ACCEPTED = 0.52  # just enough to be listed, and so below the names that editors do link
# Prose links for each article. With more, the wiki's own model knows better which names are wanted.
FEW_LINKS, MANY_LINKS = 1.25, 2.0
# Shares of distinctive names that linked pages link. Below them, editors have shown that they want none.
NAMES_REFUSED, NAMES_WANTED = 0.2, 0.35
FEWEST_GLYPHS = 4  # about two words
LEAST_WEIGHT, LEAST_WEIGHT_OF_ONE_WORD = 0.05, 0.2  # in the target's unit vector of words
FEWEST_TARGET_WORDS = 30  # a shorter page is mostly a placeholder
FEWEST_LINKS = 3  # that prove a label, or a place to cut a name
UNPROVEN_SCORE = 0.45  # the most, so that it is listed only when asked for


@dataclass(frozen=True)
class NameAcceptance(Bundle):
    """The probability that a distinctive name is wanted on this wiki, though its model says otherwise."""

    probability: float

    @classmethod
    def estimate(cls, examples: Examples, wiki: Wiki) -> Self:
        features = examples.features
        names = examples.take(is_distinctive(features) & (features["nth_for_target"] == 0))
        votes = names.weight / (1 + names.features["history_sense_cases"])  # about one for each name
        wanted = np.interp(
            share_made(votes @ names.label, votes.sum()), (NAMES_REFUSED, NAMES_WANTED), (0, 1)
        )
        links = wiki.graph.prose_links() / max(len(wiki.catalog.articles), 1)
        return cls(
            round(float(NAME_ACCEPTED * wanted * np.interp(links, (FEW_LINKS, MANY_LINKS), (1, 0))), 4)
        )


def is_distinctive(features: Features) -> Array:
    """A name of several words, or a title that is a proper noun, of one article that is about those words."""
    origin, weight = features["origin"], features["weight_in_target"]
    is_long = features["words"] >= np.where(features["shape"] == Shape.GLYPH, FEWEST_GLYPHS, 2)
    is_proper = (features["share_capitalised"] > 0.5) & (features["shape"] != Shape.LOWER)
    is_name = np.where(
        is_long,
        (origin > 0) & (weight >= LEAST_WEIGHT),
        is_proper & (origin == AnchorOrigin.TITLE) & (weight >= LEAST_WEIGHT_OF_ONE_WORD),
    )
    return is_name & (features["senses"] == 1) & (features["target_words"] >= FEWEST_TARGET_WORDS)


def is_unproven(batch: Batch, found: Candidates, features: Features, wiki: Wiki) -> Array:
    """Only a stray link or two speak for it: for a label unlike its target's title, or for cutting a name."""
    is_odd = (features["origin"] == 0) & (features["share_in_target_title"] < 0.5)
    keys = sense_keys(wiki.anchors.senses.phrase[found.sense[is_odd]], found.target[is_odd])
    unproven = links_cutting_name(batch, wiki, found) < FEWEST_LINKS
    unproven[is_odd] |= wiki.anchors.uses.total(keys)[1] < FEWEST_LINKS
    return unproven
