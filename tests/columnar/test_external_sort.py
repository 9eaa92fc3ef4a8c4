"""Whatever the room, the answer is the one that plain numpy gives."""

import numpy as np
import pytest

from wikimend.columnar import arrays, external_sort
from wikimend.columnar.arrays import in_chunks
from wikimend.columnar.blocks import counts_of, distinct_of, highest_of_lowest, in_blocks, rows_where
from wikimend.columnar.external_sort import (
    SpillLimits,
    by_key,
    by_key_range,
    in_order,
    joined,
    merged_runs,
    reordered,
    spilled_offsets,
    spilling_within,
    summed,
)
from wikimend.columnar.keyed_table import KeySums

SIZES = [700, 0, 1, 1200, 300, 0, 950]


@pytest.fixture(params=[500, 9000, 10**9], autouse=True)
def room(request, tmp_path):
    with spilling_within(room := SpillLimits(request.param, tmp_path)):
        yield room
    assert not list(tmp_path.iterdir())


@pytest.fixture
def pieces():
    random = np.random.default_rng(1)
    return [
        (random.integers(0, 2000, size).astype(np.uint64) << 53, random.integers(0, 9, (size, 2), np.int32))
        for size in SIZES
    ]


def whole(pieces):
    return [np.concatenate(column) for column in zip(*pieces, strict=True)]


def test_joined_columns_may_differ_in_length(pieces):
    uneven = [(keys, values[::3], keys[:0], keys > 9) for keys, values in pieces]
    for got, expected in zip(joined(iter(uneven)), whole(uneven), strict=True):
        np.testing.assert_array_equal(got, expected, strict=True)


def test_by_key_keeps_a_key_together_and_its_rows_in_order(pieces, room):
    got, (keys, values) = list(by_key(iter(pieces), low_bits=56)), whole(pieces)
    coarse = np.concatenate([np.unique(own >> 56) for own, _ in got])
    assert coarse.tolist() == np.unique(keys >> 56).tolist()
    assert (len(got) > 1) == (room.piece_bytes < keys.nbytes + values.nbytes)
    ordered = np.concatenate([rows[np.argsort(own, kind="stable")] for own, rows in got])
    assert (ordered == values[np.argsort(keys, kind="stable")]).all()


@pytest.fixture
def runs(pieces, monkeypatch):
    monkeypatch.setattr(external_sort, "_ROWS_OF_A_RANGE", 500)
    return [(keys[order := np.argsort(keys)], values[order]) for keys, values in pieces]


def test_sorted_runs_are_cut_between_keys(runs):
    got, (keys, values) = list(by_key_range(iter(runs), low_bits=56)), whole(runs)
    assert len(got) > 1
    assert np.concatenate([np.unique(own >> 56) for own, _ in got]).tolist() == np.unique(keys >> 56).tolist()
    ordered = np.concatenate([rows[np.argsort(own, kind="stable")] for own, rows in got])
    assert (ordered == values[np.argsort(keys, kind="stable")]).all()


def test_in_order_and_summed(pieces, runs):
    keys, values = whole(pieces)
    assert (in_order(own for own, _ in pieces) == np.sort(keys)).all()
    assert (merged_runs(own for own, _ in runs) == np.sort(keys)).all()
    distinct, totals = summed((own, rows[:, 0]) for own, rows in runs)
    expected, at = np.unique(keys, return_inverse=True)
    assert (distinct.tolist(), totals.tolist()) == (expected.tolist(), np.bincount(at, values[:, 0]).tolist())


def test_reordered(pieces):
    order = np.random.default_rng(2).permutation(len(SIZES))
    got = list(reordered(iter(pieces), np.array(SIZES), order))
    assert (np.concatenate([keys for _, (keys, _) in got]) == whole([pieces[at] for at in order])[0]).all()
    assert np.bincount(np.concatenate([at for at, _ in got]), minlength=len(SIZES)).tolist() == [
        SIZES[at] for at in order
    ]


@pytest.fixture
def small_blocks(monkeypatch):
    monkeypatch.setattr(arrays, "CACHED_ROWS", 100)


@pytest.mark.parametrize("rows", [0, 1, 100, 1234])
def test_blocks_give_what_the_whole_would(small_blocks, rows):
    values = np.random.default_rng(2).integers(50, size=rows)
    assert in_blocks(values.take, rows).tolist() == values.tolist()
    assert rows_where(lambda at: values[at] > 9, rows).tolist() == np.flatnonzero(values > 9).tolist()
    assert spilled_offsets(values).tolist() == [0, *np.cumsum(values)]
    assert counts_of(in_chunks(values), 99).tolist() == np.bincount(values, minlength=99).tolist()
    assert distinct_of(in_chunks(values)).tolist() == np.unique(values).tolist()
    assert highest_of_lowest(in_chunks(values), 70) == max(sorted(values)[:70], default=0)


def test_sums_by_key_do_not_depend_on_the_pieces(pieces):
    keys, counts = np.unique(whole(pieces)[0], return_counts=True)
    tally = KeySums.tally(own for own, _ in pieces)
    assert tally.at(np.append(keys, keys[:1] + 1)).tolist() == [[*counts, 0]]
    assert tally.keys_where(lambda uses: uses > 2).tolist() == keys[counts > 2].tolist()
