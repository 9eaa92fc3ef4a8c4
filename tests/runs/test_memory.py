"""The `memory` setting."""

import tempfile
from types import SimpleNamespace

import pytest

from wikimend import InputError, Workspace
from wikimend.columnar import arrays, table
from wikimend.pipeline import memory, memory_limit

pytestmark = pytest.mark.slow


def test_spilling_changes_nothing_and_stays_in_the_workspace(dump, expected, tmp_path, monkeypatch):
    folders, make = [], tempfile.TemporaryFile

    def watched(*arguments, dir):
        folders.append(dir)
        return make(*arguments, dir=dir)

    monkeypatch.setattr(tempfile, "TemporaryFile", watched)
    monkeypatch.setattr(memory, "LARGEST_PIECE", 10_000)
    monkeypatch.setattr(arrays, "CACHED_ROWS", 50)
    monkeypatch.setattr(table, "CHUNK_ROWS", 70)
    assert list(Workspace(tmp_path).check(dump, min_score=0, jobs=1)) == expected
    assert set(folders) == {tmp_path / "cache"}


def test_little_memory_means_no_workers(dump, tmp_path, monkeypatch):
    monkeypatch.setattr("loky.ProcessPoolExecutor", None)
    (tmp_path / "wikimend.toml").write_text("memory = 1", encoding="utf-8")
    assert Workspace(tmp_path).check(dump, only="broken-section", jobs=8)


@pytest.mark.parametrize("gigabytes", [1, 1.5, 2, 16, 0])
def test_the_processes_fit(gigabytes, monkeypatch):
    monkeypatch.setattr(memory, "memory_limit", lambda: 8 * memory.GIGABYTE)
    allowed = gigabytes * memory.GIGABYTE or 4 * memory.GIGABYTE
    needed = memory.Memory(gigabytes).most_workers * memory.PROCESS_BYTES
    assert allowed - 2 * memory.PROCESS_BYTES < needed <= allowed


@pytest.mark.parametrize("value", ["0.1", "-1", '"4GB"', "true", "inf", "nan"])
def test_a_bad_amount(dump, tmp_path, value):
    (tmp_path / "wikimend.toml").write_text(f"memory = {value}", encoding="utf-8")
    with pytest.raises(InputError, match="gigabytes from 1 up"):
        Workspace(tmp_path).check(dump)


@pytest.mark.parametrize(
    ("membership", "files", "gigabytes"),
    [
        ("0::/", {"memory.max": 4e9}, 2),
        ("0::/a/b", {"a/b/memory.max": "max", "a/memory.max": 4e9, "c/memory.max": 2e9}, 2),
        ("0::/a", {"a/memory.max": 8e9, "a/memory.high": 4e9}, 2),
        ("4:memory:/docker/a\n1:cpu:/\n0::/", {"memory/memory.limit_in_bytes": 4e9}, 2),
        ("4:memory:/a:b", {"memory/a:b/memory.limit_in_bytes": 4e9}, 2),
        ("4:memory:/", {"memory/memory.limit_in_bytes": 2**63 - 4096}, 32),
        (None, {}, 32),
    ],
)
def test_the_default_is_half_of_a_containers(tmp_path, monkeypatch, membership, files, gigabytes):
    for name, limit in (files | ({"cgroup": membership} if membership else {})).items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(f"{limit if isinstance(limit, str) else int(limit)}\n")
    monkeypatch.setattr(memory_limit, "_MEMBERSHIP", tmp_path / "cgroup")
    monkeypatch.setattr(memory_limit, "_GROUPS", tmp_path)
    monkeypatch.setattr("psutil.virtual_memory", lambda: SimpleNamespace(total=64 * memory.GIGABYTE))
    assert memory.Memory().most_workers == memory.Memory(gigabytes).most_workers
