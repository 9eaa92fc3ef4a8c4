"""Every way that a command can end becomes an exit code and at most one line."""

import errno
import os
import signal
import sys
from collections.abc import Callable
from contextlib import suppress
from typing import TextIO

from wikimend.cli.escaping import printable
from wikimend.errors import InputError, WikimendError
from wikimend.utils.interrupts import STOPS

FAILED, BAD_INPUT, SIGNALLED = 1, 2, 128
DEBUG_VARIABLE = "WIKIMEND_DEBUG"


class _Stopper:
    """Remembers the signal, since a C extension may turn KeyboardInterrupt into an error of its own."""

    def __init__(self) -> None:
        self.received = 0
        self.is_armed = True

    def __call__(self, number: int, _frame: object) -> None:
        if self.is_armed:
            self.received = number
            sys.unraisablehook = lambda _: None
            raise KeyboardInterrupt


def exit_code_of(command: Callable[[], int]) -> int:
    stopper = _Stopper()
    try:
        try:
            for number in STOPS:
                signal.signal(number, stopper)
            code = command()
        finally:
            stopper.is_armed = False
    except (Exception, KeyboardInterrupt) as error:
        code = FAILED if stopper.received else _report(error)
    for number in STOPS:
        signal.signal(number, signal.SIG_IGN)
    for stream in (sys.stdout, sys.stderr):
        _settle(stream)
    return SIGNALLED + stopper.received if stopper.received else code


def _report(error: BaseException) -> int:
    if os.environ.get(DEBUG_VARIABLE):
        raise error
    with suppress(OSError):
        print(f"wikimend: {printable(_describe(error))}", file=sys.stderr)
    return BAD_INPUT if isinstance(error, InputError) else FAILED


def _describe(error: BaseException) -> str:
    if isinstance(error, WikimendError):
        return str(error)
    if isinstance(error, UnicodeEncodeError) and error.reason == "surrogates not allowed":
        return "An argument or the folder's name is not UTF-8. Type it again, or name another --workspace."
    if isinstance(error, MemoryError):
        return "Out of memory. Close other programs, or try --jobs 1."
    if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
        return f"Cannot write: {os.strerror(error.errno)}. Make room on the disk and run it again."
    if isinstance(error, OSError):
        return f"{error}. Check the workspace's rights; its cache folder is safe to delete."
    return f"Unexpected {type(error).__name__}: {error}. Set {DEBUG_VARIABLE}=1 to see where, and report it."


def _settle(stream: TextIO) -> None:
    """Python flushes once more as it exits, and would complain of a closed pipe or a full disk."""
    try:
        stream.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
