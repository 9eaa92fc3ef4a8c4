"""What both methods do last: say which page survives, and list each pair once."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from wikimend.columnar.arrays import ABSENT, Array
from wikimend.columnar.external_sort import by_key, in_order
from wikimend.columnar.groups import Groups
from wikimend.columnar.hashing import combine
from wikimend.columnar.search import find
from wikimend.columnar.table import Bundle, Table
from wikimend.kinds.findings import Findings, PagePairs
from wikimend.kinds.merge import KIND
from wikimend.messages import reason_column
from wikimend.pipeline.runner import Runner
from wikimend.pipeline.store import Parts
from wikimend.suggestion import Ground

# Each stays true if a reviewer turns the merge round.
_GROUNDS = {
    Ground.DUPLICATE: "merge-duplicate",
    Ground.OVERLAP: "merge-overlap",
    Ground.TOO_SHORT: "merge-too-short",
    Ground.CONTEXT: "merge-needs-context",
}


@dataclass(frozen=True)
class PairSide(Table):
    """One page of each pair."""

    key: Array
    title: Array
    id: Array
    words: Array
    pages_linking: Array


@dataclass(frozen=True)
class DirectedPairs(Table):
    """Either page of a pair may have found the other, and so a pair may come twice."""

    found_by: Array  # keys
    found: Array
    score: Array


@dataclass(frozen=True)
class Proposals(Bundle):
    directed: DirectedPairs
    findings: Findings


@dataclass(frozen=True)
class RepeatedPairs(Table):
    key: Array


def pair_keys(one: Array, other: Array) -> Array:
    return combine(np.minimum(one, other), np.maximum(one, other))


def is_merged_away(page: PairSide, target: PairSide) -> Array:
    """Of two equals, the one that more pages link to survives, and then the longer."""
    longer = (target.words > page.words) | ((target.words == page.words) & (target.key < page.key))
    return np.where(
        target.pages_linking == page.pages_linking, longer, target.pages_linking > page.pages_linking
    )


def propose(
    directed: DirectedPairs,
    page: PairSide,
    target: PairSide,
    ground: Array,
    evidence: Sequence[Iterable[str]],
) -> Proposals:
    """`evidence` has a column for each reason."""
    grounds = ground.tolist()
    words = _compared("merge-word-counts", page, target, page.words, target.words)
    linking = _compared("merge-link-counts", page, target, page.pages_linking, target.pages_linking)
    why = reason_column(map(_GROUNDS.__getitem__, grounds), page.title, target.title)
    reasons = list(zip(why, *evidence, words, linking, strict=True))
    merges = PagePairs(page.title, page.id, target.title, target.id, directed.score, grounds, reasons)
    return Proposals(directed, Findings.of_pairs(KIND.name, merges))


def list_once(run: Runner, proposals: Parts[Proposals]) -> Parts[Findings]:
    repeated = run.map("Listing merges", find_repeated, [Parts([_AllParts(proposals)])])
    return run.map("Listing merges", drop_repeated, [proposals], repeated.artifacts[0])


@dataclass(frozen=True)
class _AllParts:
    """Hands a stage every shard's part at once."""

    parts: Parts[Proposals]

    def load(self) -> Iterable[Proposals]:
        return self.parts


def find_repeated(parts: Iterable[Proposals]) -> RepeatedPairs:
    def repeated(pair: Array, found_by: Array, found: Array, score: Array) -> Array:
        order = np.lexsort((found_by, -score))
        rows = order[Groups(pair[order]).ranks() > 0]
        return combine(found_by[rows], found[rows])

    each = (part.directed for part in parts)
    pieces = by_key((pair_keys(own.found_by, own.found), own.found_by, own.found, own.score) for own in each)
    return RepeatedPairs(in_order(repeated(*piece) for piece in pieces))


def drop_repeated(proposals: Proposals, repeated: RepeatedPairs) -> Findings:
    directed = proposals.directed
    return proposals.findings.view(find(repeated.key, combine(directed.found_by, directed.found)) == ABSENT)


def _compared(code: str, page: PairSide, target: PairSide, *counts: Array) -> list[str]:
    return reason_column(
        code, page.title, target.title, *(map(str, own.astype(int).tolist()) for own in counts)
    )
