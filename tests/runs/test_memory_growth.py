"""With blocks and pieces of a given size, no step takes more memory for a wiki of more titles."""

import random
import re
import tracemalloc
from collections import Counter
from string import ascii_lowercase

import pytest

from wikimend import Workspace
from wikimend.columnar import arrays, keyed_table, table
from wikimend.index import shards, stem_builder
from wikimend.pipeline import memory, reduce, schedule
from wikimend.sources.export import write_dump
from wikis import pages_of, site_of

pytestmark = pytest.mark.slow

FEW, MANY = 1000, 4000  # articles, each with a redirect
MOST_FOR_A_TITLE = 18  # bytes, which leaves room for some flags and for chance
# These take a sample of a fixed size, which is larger than these wikis.
SAMPLING = re.compile("examples|train|estimate|gather_links|mismatches|calibrate|threshold")


def texts(articles):
    draw = random.Random(0)
    words = ["".join(draw.choices(ascii_lowercase, k=9)).title() for _ in range(articles)]
    titles = [f"{words[n - 1]} (town)" if n % 4 == 3 else word for n, word in enumerate(words)]
    for n, title in enumerate(titles):
        one, other, third = draw.sample(titles[: articles * 3 // 4], 3)
        yield f"{title} Old", f"#REDIRECT [[{title}{'' if n % 9 else ' Gone'}]]"
        yield (
            title,
            f"It is of the [[{one}]]s, near [[{other}|{other.split()[0]}]] and [[{title} Red|{words[n]}]].\n"
            f"== {words[n]} ==\nOf {words[n // 6]}x, {words[n // 7]}y and {one}.\n"
            f"== See also ==\n* [[{third}]]\n[[Category:{words[n // 5]}]]",
        )


def peaks_by_step(articles, folder):
    """Of the steps that see the whole wiki at once, with what their results take to be saved."""
    peaks, tasks, run_task = {}, Counter(), schedule.run_task

    def traced(actions, piece_bytes):
        stage, _, result, _ = actions[0]
        tasks[name := f"{getattr(stage, '__name__', '')} {result.result_type.__name__}"] += 1
        if stage and tasks[name] == 1:
            tracemalloc.start()
        run_task(actions, piece_bytes)
        peaks[name] = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()

    write_dump(dump := folder / f"{articles}.xml", site_of(), pages_of(dict(texts(articles))))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(schedule, "run_task", traced)
        Workspace(folder / str(articles)).check(dump, jobs=1)
    return {name: peak for name, peak in peaks.items() if peak and not SAMPLING.search(name)}


def test_no_step_grows_with_the_titles(tmp_path, monkeypatch):
    for module, name, value in [
        (shards, "SHARD_BYTES", 150_000),
        (reduce, "MOST_SHARDS_AT_ONCE", 1),
        (reduce, "SHARDS_IN_A_GROUP", 1),
        (memory, "LARGEST_PIECE", 16_000),
        (arrays, "CACHED_ROWS", 200),
        (table, "CHUNK_ROWS", 200),
        (keyed_table, "MOST_HELD_STRINGS", 0),
        (stem_builder, "MOST_WORDINGS", 300),
    ]:
        monkeypatch.setattr(module, name, value)
    few, many = (peaks_by_step(articles, tmp_path) for articles in (FEW, MANY))
    assert {"build_stems Stems", "gather_names Names", "join_ranges TitleListing"} <= few.keys()
    growth = {name: (many[name] - peak) // (2 * (MANY - FEW)) for name, peak in few.items()}
    assert {name: each for name, each in growth.items() if each > MOST_FOR_A_TITLE} == {}
