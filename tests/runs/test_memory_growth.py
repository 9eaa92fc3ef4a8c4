"""With blocks and pieces of a given size, no step takes more memory for a wiki of more titles."""

import random
import re
import tempfile
import tracemalloc
from collections import defaultdict
from functools import partial
from string import ascii_lowercase

import pytest

from wikimend import Workspace
from wikimend.columnar import arrays, external_sort, keyed_table, table
from wikimend.index import shards, stem_builder
from wikimend.pipeline import memory, reduce, schedule
from wikimend.runs import recheck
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


def peaks_by_step(pages, folder):
    """Of the steps that are one task for the whole wiki, with what their results take to be saved."""
    peaks, run_task = defaultdict(list), schedule.run_task

    def traced(actions, piece_bytes):
        stage, _, result, _ = actions[0]
        own = peaks[f"{getattr(stage, '__name__', '')} {result.result_type.__name__}"]
        if stage and not own and len(actions) == 1:  # several are a pass over one shard, which loads models
            tracemalloc.start()
        run_task(actions, piece_bytes)
        kept, peak = tracemalloc.get_traced_memory()
        own.append(peak - kept)  # Python's own tables, such as its interned strings, may double in any step
        tracemalloc.stop()

    write_dump(dump := folder.with_suffix(".xml"), site_of(), pages_of(pages))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(schedule, "run_task", traced)
        Workspace(folder).check(dump, jobs=1)
    return {name: own[0] for name, own in peaks.items() if len(own) == 1 and not SAMPLING.search(name)}


def test_no_step_grows_with_the_titles(tmp_path, monkeypatch):
    for module, name, value in [
        (shards, "SHARD_BYTES", 150_000),
        (recheck, "SMALL_WIKI_BYTES", 0),
        (reduce, "MOST_SHARDS_AT_ONCE", 1),
        (reduce, "SHARDS_IN_A_GROUP", 1),
        (memory, "LARGEST_PIECE", 16_000),
        (arrays, "CACHED_ROWS", 200),
        (external_sort, "_ROWS_OF_A_RANGE", 500),
        (external_sort, "_ROWS_FROM_A_RUN", 10),
        (table, "CHUNK_ROWS", 200),
        (keyed_table, "MOST_HELD_STRINGS", 0),
        (stem_builder, "MOST_WORDINGS", 300),
        # From Python 3.14 a file's buffer is 128 kB, which only the larger wiki would spill enough to need.
        (tempfile, "TemporaryFile", partial(tempfile.TemporaryFile, buffering=4096)),
    ]:
        monkeypatch.setattr(module, name, value)
    for added, step in [({}, "build_stems Stems"), ({"New page": "It is new."}, "recount OutOfFoldCounts")]:
        few, many = (peaks_by_step(dict(texts(n)) | added, tmp_path / str(n)) for n in (FEW, MANY))
        growth = {name: (many[name] - few[name]) // (2 * (MANY - FEW)) for name in few.keys() & many.keys()}
        assert step in growth
        assert {name: each for name, each in growth.items() if each > MOST_FOR_A_TITLE} == {}
