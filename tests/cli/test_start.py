"""What a command need not import, since importing it would take longer than the command does."""

import subprocess
import sys

import scipy

SCRIPT = "import atexit, sys, wikimend.cli; atexit.register(lambda: print(*sys.modules)); wikimend.cli.main()"


def imported(*arguments):
    done = subprocess.run([sys.executable, "-c", SCRIPT, *arguments], capture_output=True, check=True)
    return set(done.stdout.splitlines()[-1].decode().split())


def test_help():
    modules = imported("--help")
    assert "typer" in modules
    assert not modules & {"numpy", "pyarrow", "wikimend.workspace"}


def test_a_check_with_nothing_changed(demo_folder):
    modules = imported("check", "--workspace", demo_folder, "--limit", "1")
    assert "wikimend.workspace" in modules
    assert not modules & {"xgboost", "httpx", "fastapi", "matplotlib", "tomlkit", "distributed"}
    # numba itself loads scipy.linalg.
    assert modules & {f"scipy.{name}" for name in scipy.submodules} <= {"scipy.linalg"}
    assert not [name for name in modules if ".published" in name or ".evaluation.backtests" in name]
