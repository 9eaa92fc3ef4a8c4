"""From what a link's words mean to the chance that the link is a slip."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from wikimend.arrays import ABSENT, Array, Groups, find, pick
from wikimend.detectors.findings import LEAST_SCORE
from wikimend.detectors.wrong_link.features import Options
from wikimend.detectors.wrong_link.model import Fits
from wikimend.detectors.wrong_link.uses import Uses
from wikimend.tables import Bundle, Table

USUAL_RATE = 0.1
USUAL_RATE_WEIGHT = 20  # links
LEAST_RATE = 0.02
PIPED_FACTOR = 0.05  # whoever writes a label has mostly looked at the target
KNOWING_FACTOR = 0.02  # and whoever chose a sense once knows that the name has several
_STEPS = 30


@dataclass(frozen=True)
class Doubts(Bundle):
    odds: Array  # for each bare link to an article, that its words mean a namesake
    chosen: int  # links for which an editor did choose a namesake


@dataclass(frozen=True)
class SlipRate(Bundle):
    """How often this wiki's editors write the bare name when they mean a namesake."""

    rate: float


@dataclass(frozen=True)
class Verdicts(Table):
    option: Array
    rival: Array  # the option that the link reaches; from a disambiguation page, the runner-up or ABSENT
    score: Array


def gather_doubts(uses: Uses, options: Options, fits: Fits) -> Doubts:
    is_linked = options.is_linked
    linked, others = (
        np.bincount(options.use, fits.chance * rows, len(uses)) for rows in (is_linked, ~is_linked)
    )
    is_bare = uses.is_suspect & uses.shows_name & ~uses.is_vague & ~uses.rival_is_linked
    return Doubts(others[is_bare] / linked[is_bare], int((~uses.is_unqualified & uses.shows_name).sum()))


def estimate_rate(parts: Iterable[Doubts]) -> SlipRate:
    """By expectation and maximisation: the slips that a rate implies give the next rate."""
    odds = np.sort(np.concatenate([part.odds for part in parts]))  # a fixed order of sums
    chosen, rate = sum(part.chosen for part in parts), USUAL_RATE
    for _ in range(_STEPS):
        slips = np.sum(rate * odds / (1 + rate * odds))
        rate = (slips + USUAL_RATE * USUAL_RATE_WEIGHT) / (slips + chosen + USUAL_RATE_WEIGHT)
    return SlipRate(round(float(rate), 6))


def judge(uses: Uses, options: Options, fits: Fits, slips: SlipRate) -> Verdicts:
    """The likeliest other sense of each suspect link, and the chance that it was meant."""
    use, is_linked = options.use, options.is_linked
    linked = np.bincount(use, fits.chance * is_linked, len(uses))
    rate = (
        max(slips.rate, LEAST_RATE)
        * np.where(uses.shows_name, 1, PIPED_FACTOR)
        * np.where(uses.rival_is_linked, KNOWING_FACTOR, 1)
    )
    score = rate[use] * fits.chance / (linked + rate * (1 - linked))[use]
    rows = np.flatnonzero(uses.is_suspect[use] & ~is_linked & (score >= LEAST_SCORE))
    best = rows[Groups(use[rows]).best(score[rows])]
    rest = np.delete(np.arange(len(use)), best)
    rivals = Groups(use[rest])
    rival = rest[rivals.best(is_linked[rest] + fits.chance[rest])]
    return Verdicts(best, pick(rival, find(rivals.keys, use[best]), ABSENT), score[best])
