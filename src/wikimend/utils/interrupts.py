"""Holds Ctrl-C back from a library that would lose it, or be left in disorder by it."""

import signal
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

STOPS = (signal.SIGINT, signal.SIGTERM)


@contextmanager
def interrupts_deferred() -> Iterator[None]:
    """The first of `STOPS` to come within the block takes effect at its end."""
    pending: list[int] = []
    with ExitStack() as undo:
        for stop in STOPS if threading.current_thread() is threading.main_thread() else ():
            undo.callback(signal.signal, stop, signal.signal(stop, lambda number, _: pending.append(number)))
        yield
    if pending:
        signal.raise_signal(pending[0])
