"""Worker processes on this machine, which never outlive the run that started them."""

import os
import signal
import sys
import threading
import time
import warnings
from collections.abc import Callable, Iterator
from concurrent.futures import Executor, Future
from contextlib import ExitStack, contextmanager, suppress
from multiprocessing import resource_tracker
from typing import Any

import psutil

from wikimend.utils.interrupts import interrupts_deferred
from wikimend.utils.lazy_imports import loky

_WATCH_SECONDS = 0.5
_FEEDER_SECONDS = 2  # it may be stuck, writing to a worker that was killed
_ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"), "1")


class LocalPool(Executor):
    """Unlike the standard pool, loky neither forks nor imports the calling script again."""

    def __init__(self, jobs: int) -> None:
        self._jobs = jobs
        self._pool: loky.ProcessPoolExecutor | None = None
        self._earlier_threads = set(threading.enumerate())

    @property
    def is_started(self) -> bool:
        return self._pool is not None

    def submit(self, fn: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Future[Any]:
        with _without_interrupts():
            if self._pool is None:
                # Shards differ in size, and loky takes the growth for a leak.
                warnings.filterwarnings("ignore", "A worker (stopped|was restarted)", module="loky")
                self._pool = loky.ProcessPoolExecutor(
                    self._jobs, initializer=_serve, initargs=(os.getpid(),), env=_ONE_THREAD
                )
            return self._pool.submit(fn, *args, **kwargs)

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = False) -> None:
        if self._pool is None:
            return
        with _without_interrupts():
            self._pool.shutdown(kill_workers=True)
            # loky leaves this thread to free its semaphores, and warns of a leak if Python exits meanwhile.
            for thread in set(threading.enumerate()) - self._earlier_threads:
                if thread.name == "QueueFeederThread":
                    thread.join(_FEEDER_SECONDS)


@contextmanager
def _without_interrupts() -> Iterator[None]:
    """Ctrl-C waits until the block ends, and never reaches the processes that start within it."""
    with interrupts_deferred(), ExitStack() as undo:
        if sys.platform != "win32":
            resource_tracker.ensure_running()  # loky starts it otherwise, which lifts the mask
            mask = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
            undo.callback(signal.pthread_sigmask, signal.SIG_SETMASK, mask)
        yield


def _serve(parent: int) -> None:
    """The parent deals with Ctrl-C. If it is killed outright, nobody tells a worker to stop."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_end_with, args=(parent,), daemon=True).start()


def _end_with(parent: int) -> None:
    with suppress(psutil.NoSuchProcess):
        process = psutil.Process(parent)
        while process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
            time.sleep(_WATCH_SECONDS)
    os._exit(1)
