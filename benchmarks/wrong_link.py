"""Checks that wrong links cost linear time when one name has thousands of links or senses.

    python benchmarks/wrong_link.py [--size N] [--method best|published]

Each wiki is checked at one size and at four times that. Exits with 1 if the time grows more than eightfold.
"""

import argparse
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from wikimend import Workspace
from wikimend.site import MAIN, Site
from wikimend.sources.export import write_dump
from wikimend.sources.page import Page

GROWTH = 4
MOST_SLOWDOWN = 8
Pages = dict[str, str]


def sentence(number: int, link: str) -> str:
    return f"Topic{number % 50} and word{number % 97} stand beside {link} and [[Note {number // 2}]]."


def many_links(size: int) -> Pages:
    links = ("[[Smith]]", "[[Smith (band)|Smith]]")
    return {"Smith": "A trade.", "Smith (band)": "A band."} | {
        f"Note {n}": sentence(n, links[n % 2]) for n in range(size)
    }


def many_senses(size: int) -> Pages:
    senses = {f"Smith ({n})": sentence(n, "a forge") for n in range(size // 2)}
    notes = {
        f"Note {n}": sentence(n, f"[[Smith ({n})|Smith]]" if n % 2 else "[[Smith]]") for n in range(size // 2)
    }
    return senses | notes | {"Smith": "".join(f"* [[{title}]]\n" for title in senses) + "{{Disambiguation}}"}


def one_long_line(size: int) -> Pages:
    names = {title: "A page." for n in range(size // 2) for title in (f"Name{n}", f"Name{n} (band)")}
    return names | {"List": ", ".join(f"[[Name{n}]], [[Name0]]" for n in range(size // 2))}


def cpu_seconds(pages: Pages, method: str) -> float:
    with tempfile.TemporaryDirectory() as folder:
        rows = (Page(n, MAIN, title, None, 1, "", text) for n, (title, text) in enumerate(pages.items(), 1))
        write_dump(dump := Path(folder, "wiki.xml"), Site(name="Benchmark"), rows)
        began = time.process_time()
        Workspace(Path(folder, "workspace")).check(dump, only="wrong-link", method=method, jobs=1)
        return time.process_time() - began


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--size", type=int, default=4000)
    parser.add_argument("--method", default="best")
    arguments = parser.parse_args()
    cpu_seconds(many_links(400), arguments.method)  # the imports are no part of any case
    wikis: tuple[Callable[[int], Pages], ...] = (many_links, many_senses, one_long_line)
    slowest = 0.0
    for wiki in wikis:
        small, large = (cpu_seconds(wiki(arguments.size * n), arguments.method) for n in (1, GROWTH))
        print(f"{wiki.__name__:14} {small:5.1f} CPU s, and {large:5.1f} at {GROWTH} times the size")
        slowest = max(slowest, large / small)
    return slowest > MOST_SLOWDOWN


if __name__ == "__main__":
    sys.exit(main())
