"""From what a link's words mean to the chance that the link is a slip."""

from dataclasses import dataclass

import numpy as np

from wikimend.arrays import ABSENT, Array, Groups, find, pick
from wikimend.detectors.findings import LEAST_SCORE
from wikimend.detectors.wrong_link.features import Options
from wikimend.detectors.wrong_link.model import Fits
from wikimend.detectors.wrong_link.uses import Uses
from wikimend.tables import Table

SLIP_RATE = 0.03  # of the links that mean a namesake, the share written with the bare name
PIPED_FACTOR = 0.05  # whoever writes a label has mostly looked at the target
KNOWING_FACTOR = 0.02  # and whoever chose a sense once knows that the name has several
ENTRY_FACTOR = 0.1
RESPELT_FACTOR = 0.3  # "ram" for "RAM": titles that differ in their capitals are seldom mixed up


@dataclass(frozen=True)
class Verdicts(Table):
    option: Array
    rival: Array  # the option that the link reaches; from a disambiguation page, the runner-up or ABSENT
    score: Array


def judge(uses: Uses, options: Options, fits: Fits) -> Verdicts:
    """The likeliest other sense of each suspect link, and the chance that it was meant."""
    use, is_linked = options.use, options.is_linked
    linked = np.bincount(use, fits.chance * is_linked, len(uses))
    rate = (
        SLIP_RATE
        * np.where(uses.shows_name, 1, PIPED_FACTOR)
        * np.where(uses.rival_is_linked, KNOWING_FACTOR, 1)
    )
    score = rate[use] * fits.chance / (linked + rate * (1 - linked))[use]
    score *= np.where(uses.is_vague[use] | (options.features["is_primary"] == 0), 1, RESPELT_FACTOR)
    score *= np.where(uses.is_vague[use] | (options.features["is_namesake"] == 1), 1, ENTRY_FACTOR)
    rows = np.flatnonzero(
        uses.is_suspect[use] & ~is_linked & (score >= LEAST_SCORE) & (options.features["is_this_page"] == 0)
    )
    best = rows[Groups(use[rows]).best(score[rows])]
    rest = np.delete(np.arange(len(use)), best)
    rivals = Groups(use[rest])
    rival = rest[rivals.best(is_linked[rest] + fits.chance[rest])]
    return Verdicts(best, pick(rival, find(rivals.keys, use[best]), ABSENT), score[best])
