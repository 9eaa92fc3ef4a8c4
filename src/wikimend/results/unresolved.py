"""Links that need a new target, such as those to a disambiguation page, with or without a suggestion."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

import numpy as np

from wikimend.columnar.arrays import Array
from wikimend.columnar.hashing import combine
from wikimend.columnar.search import among
from wikimend.kinds.findings import LEAST_SCORE, Findings
from wikimend.results.listing import Query
from wikimend.runs.run import Run


def unresolved_links(run: Run, kinds: Iterable[str]) -> Iterator[Findings]:
    """Each has where it leads today as its target."""
    for kind in kinds:
        yield from run.unresolved_links().get(kind, ())


def with_unresolved(
    parts: Iterable[Findings], kinds: Iterable[str], query: Query, min_score: float | None, run: Run
) -> tuple[Iterable[Findings], Query]:
    """For one who asks about their target: all of them, at any score unless `min_score` is given."""
    own = [each.view(each.target == query.to) for each in unresolved_links(run, kinds if query.to else ())]
    if not any(map(len, own)):
        return parts, query
    links = Findings.concat(own)
    places = _places(links)

    def wanted(part: Findings) -> Findings:
        is_usual = (part.target == query.to) & (part.score_if_asked >= query.min_score)
        rows = np.flatnonzero(is_usual | (among(_places(part), places) & (part.score >= LEAST_SCORE)))
        return part.view(rows, score=np.where(is_usual, part.score_if_asked, part.score)[rows])

    suggested = Findings.concat(map(wanted, parts))
    rest = links.view(~among(places, _places(suggested)))
    return [suggested, rest], replace(query, to=None, min_score=min_score or 0, raised={})


def _places(found: Findings) -> Array:
    return combine(found.hashes("kind"), found.hashes("page"), found.start)
