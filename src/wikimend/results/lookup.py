"""Finds what the ids in a printed list stand for."""

from collections.abc import Collection, Iterator
from contextlib import suppress
from itertools import chain
from typing import NamedTuple

import pyarrow.compute as pc

from wikimend.columnar.arrow import from_arrow, to_arrow
from wikimend.columnar.table import strings
from wikimend.errors import NotFoundError
from wikimend.kinds.findings import Findings
from wikimend.messages import Message
from wikimend.pipeline.runner import UnbuiltError
from wikimend.results.unresolved import unresolved_links
from wikimend.runs.run import Run
from wikimend.suggestion import Suggestion


class Check(NamedTuple):
    kind: str
    method: str
    findings: Iterator[Findings]


def clean_id(typed: str) -> str:
    return typed.strip().lstrip("'").lower()  # CSV puts an apostrophe before some


def built_checks(run: Run, first: str = "") -> Iterator[Check]:
    """Those of the kind `first`, and then the latest. One that is out of date is passed over."""
    for kind, method in sorted(run.checks, key=lambda check: check[0] != first):
        with suppress(UnbuiltError):
            yield Check(kind, method, run.findings_of(kind, method))


def find_suggestions(ids: Collection[str], run: Run, likely_kind: str = "") -> dict[str, Suggestion]:
    """Whatever their scores, and whatever has been decided or is ignored."""
    found: dict[str, Suggestion] = {}
    wanted = to_arrow(strings(list(ids)))
    suggested = (part for check in built_checks(run, likely_kind) for part in check.findings)
    for part in chain(suggested, unresolved_links(run, {kind for kind, _ in run.checks})):
        own = part.view(from_arrow(pc.is_in(part.arrow("id"), wanted)))
        for row in range(len(own)):
            found.setdefault(own.id[row], own.suggestion(row))
        if len(found) == len(ids):
            break
    return found


def unknown_id(typed: str) -> NotFoundError:
    return NotFoundError(Message("error-no-suggestion", typed))
