"""Why a pair is listed, in sentences that an editor can check.

A reviewer may turn the merge round and sign them, so each names the page that it means and takes no side.
"""

import numpy as np

from wikimend.columnar.arrays import Array
from wikimend.columnar.groups import Groups
from wikimend.columnar.table import strings
from wikimend.kinds.merge.pair_features import PairFeatures
from wikimend.kinds.merge.rules import PairScores
from wikimend.kinds.merge.scoring import shared_text
from wikimend.messages import reason, reason_column


def evidence_for(pairs: PairFeatures, scored: PairScores) -> list[Array]:
    """A column for each reason, with "" where it does not hold. There are ten pairs for every article."""
    page, target, common = pairs.one, pairs.other, pairs.common
    shared, links_out, links_back = shared_text(pairs), page.links > 0, target.links > 0
    shares = (
        _with_percent("merge-wording-alike", common.text),
        np.where(shared >= 0.1, _with_percent("merge-text-copied", shared), ""),
    )
    codes = (
        _first_true(
            (common.same_spelling, "merge-same-spelling"),
            (common.names > 0, "merge-same-name"),
            ((target.extra_words == 0) & (page.extra_words != 0), "merge-longer-title"),
        ),
        _first_true((page.title_in_headings > 0.99, "merge-title-in-headings")),
        _first_true(
            (links_out & links_back, "merge-link-both-ways"),
            (links_out, "merge-links-to"),
            (links_back, "merge-linked-from"),
        ),
        _first_true((scored.is_look_alike, "merge-look-alike")),
    )
    return [*shares, *(_naming_both(own, page.title, target.title) for own in codes)]


def _naming_both(codes: Array, page: Array, target: Array) -> Array:
    rows, reasons = np.flatnonzero(codes), codes.copy()
    reasons[rows] = strings(reason_column(codes[rows], page[rows], target[rows]))
    return reasons


def _with_percent(code: str, shares: Array) -> Array:
    percents = Groups(np.rint(100 * shares.astype(np.float64)).astype(int))
    return strings([reason(code, percent) for percent in percents.keys.tolist()])[percents.of_row]


def _first_true(*cases: tuple[Array, str]) -> Array:
    """For each row, the first code that holds, or ""."""
    holds, codes = zip(*cases, strict=True)
    return strings(["", *codes])[np.select(holds, range(1, len(cases) + 1))]
