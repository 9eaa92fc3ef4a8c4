"""An upgrade rebuilds all that it bears on, and nothing else."""

import ast
import shutil
import sys
from functools import cache
from pathlib import Path

import pytest

import wikimend
from intakes import RecordedProgress
from wikimend import Workspace
from wikimend.index import shards
from wikimend.pipeline import code, schedule, store
from wikimend.pipeline.code import Code, Reach, own_code
from wikimend.pipeline.plan import sources_of

PACKAGE = Path(wikimend.__file__).parent
FILES = {
    "__init__.py": "",
    "stages.py": '''
from pkg import helpers
from pkg.plugins import ALL
from pkg.shapes import Reader, Shape, side as length
LIMIT = 3  # a comment
TABLE = [0, 0]
TABLE[1] = 5
def stage(shape: Shape):
    """A docstring."""
    from pkg.late import late
    return shape.area() + LIMIT + TABLE[1] + helpers.used() + length() + late() + len(ALL) + Reader()
def other():
    return 10
''',
    "helpers.py": "import numpy\ndef used(): return numpy.e + 11\ndef unused(): return 12",
    "late.py": "def late(): return 13",
    "shapes.py": """
import io
def side(): return 14
def edge(): return 14
class Shape:
    size = 15
    def __len__(self): return 16
    def area(self): return 17
    def drawn(self): return 18
class Reader(io.RawIOBase):
    def readinto(self, buffer): return 19
""",
    "plugins/__init__.py": "from importlib import import_module\nALL = [import_module('pkg.plugins.one').IT]",
    "plugins/one/__init__.py": "IT = __file__\nELSE = 20",
    "plugins/one/model.bin": "weights",
    "plugins/one/i18n/en.json": "words",
    "notes.txt": "unread",
}
BEARING = ["= 3", "= 5", "11", "13", "side(): return 14", "15", "16", "17", "19", "weights"]
IDLE = ["a comment", "A docstring", "10", "12", "18", "20", "words", "unread"]


def digest_with(folder, old="", new=""):
    for name, text in FILES.items():
        (path := folder / "pkg" / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text.replace(old, new))
    return Code(folder / "pkg").digest(("pkg.stages:stage",))


@pytest.mark.parametrize(
    ("old", "new", "bears"),
    [
        *((old, f"{old}0", old in BEARING) for old in BEARING + IDLE),
        ("side as", "edge as", True),
        ("\nLIMIT = 3", "\n\n\nLIMIT = (\n3)", False),
        ("Reader, Shape", "edge, Shape, Reader", False),
    ],
)
def test_what_a_stage_can_reach(tmp_path, old, new, bears):
    assert any(old in text for text in FILES.values())
    assert (digest_with(tmp_path) != digest_with(tmp_path, old, new)) == bears


@pytest.mark.parametrize(("library", "bears"), [("numpy-9.dist-info", True), ("rich-99.dist-info", False)])
def test_a_library_counts_if_the_stage_uses_it(tmp_path, monkeypatch, library, bears):
    before, usual = digest_with(tmp_path), code.installed()
    monkeypatch.setattr(code, "installed", lambda: [*usual, library])
    assert (digest_with(tmp_path) != before) == bears


@pytest.fixture(scope="module")
def checked(dump, tmp_path_factory):
    """With the package's functions that each stage really called, by the code that its key starts from."""
    called, run_task = {}, schedule.run_task

    def traced(runs, piece_bytes):
        def tracing(run):
            roots = frozenset(sources_of(run[:3])[0])

            def stage(*inputs):
                own, usual = called.setdefault(roots, set()), sys.gettrace()
                sys.settrace(lambda frame, *_: own.add(frame.f_code))
                try:
                    return run.stage(*inputs)
                finally:
                    sys.settrace(usual)

            return run._replace(stage=stage) if run.stage else run

        run_task(list(map(tracing, runs)), piece_bytes)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(schedule, "run_task", traced)
        workspace = Workspace(tmp_path_factory.mktemp("checked"))
        return workspace.folder, list(workspace.check(dump, jobs=1)), called


@cache
def lines_of(definition):
    node = definition.node
    if isinstance(node, ast.ClassDef):
        return {line for each in node.body for line in range(each.lineno, each.end_lineno + 1)}
    first = min(getattr(each, "lineno", 1) for each in (node, *getattr(node, "decorator_list", ())))
    return range(first, (getattr(node, "end_lineno", None) or 0) + 1)


@pytest.mark.slow
def test_every_function_that_a_stage_calls_is_in_its_key(checked):
    assert len(checked[2]) > 50
    for roots, called in checked[2].items():
        reached = {(each.module, n) for each in Reach(own_code(), roots).definitions for n in lines_of(each)}
        for function in called:
            if function.co_filename.startswith(str(PACKAGE)) and "<module>" not in function.co_qualname:
                path = Path(function.co_filename).relative_to(PACKAGE.parent).with_suffix("")
                module = ".".join(path.parts).removesuffix(".__init__")
                is_class_body = not function.co_flags & 1  # of a module that is first imported here
                assert is_class_body or (module, function.co_firstlineno) in reached, (function, roots)


@pytest.mark.slow
def test_an_upgrade_rebuilds_only_the_kind_that_it_changes(checked, tmp_path, monkeypatch):
    monkeypatch.setattr(shards, "SHARD_BYTES", 6_000_000)  # as when it was checked
    folder = shutil.copytree(checked[0], tmp_path / "workspace")
    package = shutil.copytree(PACKAGE, tmp_path / "wikimend", ignore=shutil.ignore_patterns("*.pyc"))

    def upgrade(**additions):
        for name, text in additions.items():
            with next(package.rglob(f"{name.replace('__', '/')}.py")).open("a") as file:
                file.write(text)
        upgraded = Code(package)
        monkeypatch.setattr(store, "own_code", lambda: upgraded)
        return Workspace(folder, told := RecordedProgress()), told

    workspace, told = upgrade(index__batch="# a comment\n", wikitext__scanner="def new(): pass\n")
    assert workspace.explain(checked[1][0].id).suggestion == checked[1][0]
    workspace.check(only="merge", jobs=1)
    assert list(workspace.check(jobs=1)) == checked[1]
    assert not told.steps

    before = set(folder.glob("cache/*"))
    workspace, told = upgrade(double_redirect__chains="print()\n")
    redirect = next(each for each in checked[1] if each.kind == "double-redirect")
    assert workspace.explain(redirect.id).suggestion == redirect
    assert set(told.steps) - {"Compressing"} == {"Following redirects", "Finding double redirects"}
    assert list(workspace.check(jobs=1)) == checked[1]
    assert len(set(folder.glob("cache/*"))) == len(before)

    workspace, told = upgrade(wrong_link__unresolved="print()\n")
    assert workspace.explain(redirect.id).suggestion == redirect
    assert set(told.steps) - {"Compressing"} == {"Listing unresolved links"}
