"""Compiled loops: what they take, and that their cache is never needed for a right answer."""

import os
import signal
import subprocess
import sys

import numpy as np
import pytest
from llvmlite.binding import ExecutionEngine

from wikimend.columnar.arrays import Array
from wikimend.columnar.kernels import Integers, Output, kernel

SCRIPT = "import numpy; from wikimend.columnar.ranges import offsets; print(*offsets(numpy.array([2, 3])))"


@kernel
def gather(values: Array, rows: Integers, taken: Output) -> None:
    for at in range(len(rows)):
        taken[at] = values[rows[at]]


@pytest.mark.parametrize("dtype", [np.uint8, np.float32])
def test_an_array_may_have_gaps_or_another_type_or_be_read_only(dtype):
    values = np.arange(10, dtype=dtype)
    for own in (values[::2], np.frombuffer(values[::2].tobytes(), dtype)):
        gather(own, np.array([4, 1], np.int8), taken := np.empty(2))
        assert taken.tolist() == [8, 2]


def test_an_index_out_of_range_is_an_error():
    with pytest.raises(IndexError):
        gather(np.zeros(3, np.uint8), np.array([3]), np.empty(1))


def run(**variables):
    command = [sys.executable, "-c", SCRIPT]
    done = subprocess.run(command, env=os.environ | variables, capture_output=True, check=False)
    assert (done.stdout.split(), done.stderr) == ([b"0", b"2", b"5"], b"")


def test_a_kernel_is_compiled_once_and_again_if_its_cache_is_damaged(tmp_path):
    def written():
        return {path: path.stat().st_mtime_ns for path in tmp_path.rglob("*.nb?")}

    run(NUMBA_CACHE_DIR=str(tmp_path))
    first = written()
    assert first
    run(NUMBA_CACHE_DIR=str(tmp_path))
    assert written() == first
    for damage in (b"", b"garbage\nmore\n"):
        (index := next(tmp_path.rglob("*.nbi"))).write_bytes(damage)
        run(NUMBA_CACHE_DIR=str(tmp_path))
        assert index.read_bytes() != damage


def test_ctrl_c_is_not_lost_while_a_kernel_is_loaded(monkeypatch, request):
    inherited = signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job ignores it
    request.addfinalizer(lambda: signal.signal(signal.SIGINT, inherited))

    @kernel
    def clear(values: Output) -> None:
        values[0] = 0

    def interrupted(*arguments):  # LLVM calls it, and can pass no exception on
        signal.raise_signal(signal.SIGINT)
        return usual(*arguments)

    usual = ExecutionEngine._find_module_ptr
    monkeypatch.setattr(ExecutionEngine, "_find_module_ptr", interrupted)
    with pytest.raises(KeyboardInterrupt):
        clear(np.ones(1))


def test_a_kernel_runs_where_no_folder_takes_its_cache(tmp_path):
    (tmp_path / "file").touch()
    run(
        NUMBA_CACHE_LOCATOR_CLASSES="UserProvidedCacheLocator",
        NUMBA_CACHE_DIR=str(tmp_path / "file" / "cache"),
    )
