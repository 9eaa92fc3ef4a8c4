import subprocess
import sys
from pathlib import Path

import pytest

from wikimend import Workspace
from wikimend.cli.commands import run
from wikimend.demo import write_demo_dump


@pytest.fixture(scope="session")
def demo_dump(tmp_path_factory):
    write_demo_dump(path := tmp_path_factory.mktemp("dump") / "demo.xml")
    return path


@pytest.fixture(scope="session")
def demo_folder(tmp_path_factory, demo_dump) -> Path:
    """A workspace that has checked the demo. Tests share it, and leave its settings alone."""
    folder = tmp_path_factory.mktemp("demo workspace")
    Workspace(folder).check(demo_dump, jobs=1)
    return folder


@pytest.fixture
def command(demo_folder, capsys):
    """Run a command on the demo in this process, and give its stdout and stderr."""

    def command(*arguments):
        assert run([*map(str, arguments), "--workspace", str(demo_folder)]) == 0
        return capsys.readouterr()

    return command


@pytest.fixture
def program(tmp_path, monkeypatch):
    """Run the real program in an empty folder."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("WIKIMEND_DEBUG", raising=False)

    def program(*arguments, **options):
        streams = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "encoding": "utf-8"}
        line = [sys.executable, "-m", "wikimend", *map(str, arguments)]
        return subprocess.run(line, check=False, **streams | options)

    return program
