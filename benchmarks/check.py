"""Measures a cold check in yardsticks: the CPU time that mwparserfromhell takes to parse the articles.

    python benchmarks/check.py DUMP [--only KIND[,KIND]] [--jobs N]

Exits with 1 if the check takes more than twice its kinds' share of the time budget, or over 2 GB.
"""

import argparse
import resource
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import mwparserfromhell
import psutil

from wikimend.site import MAIN
from wikimend.sources.dump import open_dump

# In yardsticks. Reading and indexing are part of the first share, so every run has that.
BASE_SHARE = 0.5
SHARES = {"missing-link": 0.0, "wrong-link": 0.1, "section-link": 0.15, "broken-section": 0.05, "merge": 0.2}
SLACK = 2
MOST_BYTES = 2e9


class Cost(NamedTuple):
    cpu: float
    wall: float
    peak_bytes: int


def yardstick(dump: Path) -> float:
    spent = 0.0
    with open_dump(dump) as opened:
        for page in opened.pages():
            if page.namespace == MAIN and page.redirect is None:
                began = time.process_time()
                mwparserfromhell.parse(page.text)
                spent += time.process_time() - began
    return spent


def measure(command: list[str]) -> Cost:
    """CPU time and resident memory are summed over the command and its workers."""
    cpu, began, peak = _children_cpu(), time.perf_counter(), 0
    with psutil.Popen(command, stdout=subprocess.DEVNULL) as process:
        while process.poll() is None:
            with suppress(psutil.NoSuchProcess):
                peak = max(
                    peak, sum(p.memory_info().rss for p in (process, *process.children(recursive=True)))
                )
            time.sleep(0.1)
    if process.returncode:
        sys.exit(f"wikimend exited with {process.returncode}")
    return Cost(_children_cpu() - cpu, time.perf_counter() - began, peak)


def _children_cpu() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("dump", type=Path)
    parser.add_argument("--only", default=",".join(SHARES))
    parser.add_argument("--jobs", default="0")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as workspace:
        command = [sys.executable, "-m", "wikimend", "check", str(arguments.dump), "--workspace", workspace]
        command += ["--only", arguments.only, "--jobs", arguments.jobs, "--format", "jsonl"]
        cold, again = measure(command), measure(command)
        disk = sum(path.stat().st_size for path in Path(workspace).rglob("*"))
    unit = yardstick(arguments.dump)
    allowed = SLACK * (BASE_SHARE + sum(SHARES[kind] for kind in arguments.only.split(",")))
    print(f"yardstick  {unit:.1f} CPU s")
    print(f"cold       {cold.cpu:.1f} CPU s, {cold.cpu / unit:.2f} yardsticks (at most {allowed:.1f})")
    print(f"           {cold.wall:.1f} s by the clock")
    print(f"           {cold.peak_bytes / 1e9:.2f} GB of memory, {disk / 1e9:.2f} GB of disk")
    print(f"again      {again.cpu:.1f} CPU s")
    return cold.cpu > allowed * unit or cold.peak_bytes > MOST_BYTES


if __name__ == "__main__":
    sys.exit(main())
