"""Some stages of one shard, wherever they run: load the inputs, compute, store the results."""

import threading
from collections.abc import Callable, Sequence
from contextlib import suppress
from enum import Enum, auto
from typing import Any, NamedTuple

from wikimend.columnar.external_sort import SpillLimits, spilling_within
from wikimend.columnar.table import LEAST_COMPRESSED_BYTES
from wikimend.pipeline.store import Artifact, Loadable, write_result
from wikimend.utils.collector import no_cycle_collection

# A reader unpacks whole columns into its own memory. So a larger table stays mapped, for reading in part.
MOST_COMPRESSED_PIECES = 5


class Keeping(Enum):
    NOT = auto()  # only the same task reads it
    MAPPED = auto()
    COMPRESSED = auto()


class StageRun(NamedTuple):
    stage: Callable[..., Any] | None  # None compresses a result that is there
    inputs: Sequence[object]
    result: Artifact[Any]
    keeping: Keeping


class _Latest(threading.local):
    """The latest task's inputs, each with its content. A cluster's worker may have several threads."""

    loaded: Sequence[tuple[object, object]] = ()


_latest = _Latest()


def run_task(actions: Sequence[StageRun], piece_bytes: int) -> None:
    """What the task before had too is not loaded again, and so keeps whatever it has worked out."""
    inputs = [each for action in actions for each in action.inputs if isinstance(each, Loadable)]
    _latest.loaded = known = [pair for pair in _latest.loaded if pair[0] in inputs]
    with no_cycle_collection(), spilling_within(SpillLimits(piece_bytes, actions[0].result.path.parent)):
        for stage, own, result, keeping in actions:
            if stage is None:
                _compress(result, MOST_COMPRESSED_PIECES * piece_bytes)
            elif not result.path.exists():  # a cluster gives a task out again if its worker died
                content = stage(*(_loaded(each, known) for each in own))
                if keeping is not Keeping.NOT:
                    write_result(
                        result.path, content.save if keeping is Keeping.MAPPED else content.save_compressed
                    )
                known += [(result, content)] if result in inputs else []
                del content


def forget_inputs() -> None:
    _latest.loaded = ()


def _compress(result: Artifact[Any], most_bytes: int) -> None:
    if result.path.is_file() and LEAST_COMPRESSED_BYTES <= result.path.stat().st_size <= most_bytes:
        with suppress(PermissionError):  # Windows replaces no file that a reader has mapped
            write_result(result.path, lambda path: result.load().save_compressed(path))


def _loaded(wanted: object, known: list[tuple[object, object]]) -> object:
    if not isinstance(wanted, Loadable):
        return wanted
    if not (found := [content for each, content in known if each == wanted]):
        known.append((wanted, content := wanted.load()))
        return content
    return found[0]
