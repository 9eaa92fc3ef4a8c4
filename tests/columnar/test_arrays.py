"""The array idioms against plain Python, and tables through their files."""

from dataclasses import dataclass

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from wikimend.columnar.arrays import ABSENT, Array, ratio, rolled
from wikimend.columnar.bits import bit_sets, first_of_pair, pair_keys, second_of_pair, set_bits
from wikimend.columnar.groups import Groups, top_of_each
from wikimend.columnar.hashing import (
    code_points,
    combine,
    hash_ranges,
    hash_spans,
    hash_strings,
    hash_uniform,
    mix,
)
from wikimend.columnar.ranges import covered, expand, members, offsets
from wikimend.columnar.search import among, find, find_in_rows, lookup, search
from wikimend.columnar.sorting import distinct, order_of
from wikimend.columnar.table import Bundle, Table, strings
from wikimend.columnar.top_k import heaviest_of_each

quick = settings(derandomize=True, deadline=None, max_examples=60, database=None)
small = st.integers(0, 9)
numbers = st.lists(small, max_size=20)
pairs = st.lists(st.tuples(small, small), max_size=20)


def array(values):
    return np.array(values, np.int64)


def columns(rows):
    return array(rows).reshape(-1, 2).T


@quick
@given(st.lists(st.text("ab\0é😀\ud800", max_size=4), max_size=8))
def test_strings_hash_alike_only_if_equal_wherever_they_stand(texts):
    hashes = hash_strings(texts).tolist()
    assert hashes == [hash_strings([text])[0] for text in texts]
    assert len(set(hashes)) == len(set(texts))


@quick
@given(st.text("ab\0é😀", min_size=9, max_size=9), pairs)
def test_a_span_hashes_as_its_text_does(text, rows):
    start, end = columns([sorted(row) for row in rows])
    expected = hash_strings([text[a:b] for a, b in zip(start, end, strict=True)])
    assert hash_spans(code_points(text), start, end).tolist() == expected.tolist()


@quick
@given(st.lists(st.integers(0, 2), min_size=9, max_size=9), pairs)
def test_ranges_hash_alike_only_if_their_keys_are_equal(keys, rows):
    first, stop = columns([sorted(row) for row in rows])
    hashes = hash_ranges(mix(array(keys)), first, stop).tolist()
    ranges = [tuple(keys[a:b]) for a, b in zip(first, stop, strict=True)]
    assert len(set(hashes)) == len(set(ranges)) == len(set(zip(hashes, ranges, strict=True)))


def test_mixing_gives_the_first_output_of_splitmix64():
    assert mix(array([0])).tolist() == [0xE220A8397B1DCDAF]


def test_combined_keys_tell_every_small_pair_apart():
    first, second = np.divmod(np.arange(90_000), 300)
    assert len(np.unique(combine(first - 1, second))) == 90_000


def test_uniform_draws_are_even_and_depend_on_the_salt():
    one, two = (hash_uniform(np.arange(10_000), salt) for salt in (1, 2))
    assert np.histogram(one, 4, (0, 1))[0] == pytest.approx([2500] * 4, abs=150)
    assert abs(np.corrcoef(one, two)[0, 1]) < 0.05


@quick
@given(pairs)
def test_expand(rows):
    spans = [sorted(row) for row in rows]
    expected = [(row, at) for row, (start, stop) in enumerate(spans) for at in range(start, stop)]
    assert list(zip(*expand(*columns(spans)), strict=True)) == expected


@quick
@given(pairs)
def test_covered(spans):
    expected = [any(start <= at < stop for start, stop in spans) for at in range(9)]
    assert covered(*columns(spans), 9).tolist() == expected


@quick
@given(numbers, numbers)
def test_searches(keys, queries):
    ordered, asked = sorted(keys), array(queries)
    assert find(array(ordered), asked).tolist() == [
        ordered.index(query) if query in keys else ABSENT for query in queries
    ]
    assert among(asked, array(keys)).tolist() == [query in keys for query in queries]
    assert lookup(array(keys), np.arange(len(keys)), asked, 99).tolist() == [
        keys.index(query) if query in keys else 99 for query in queries
    ]


def many_keys():
    """Enough to leave numpy's own sort and search, and as uneven as keys come."""
    random = np.random.default_rng(1)
    hashes, few = mix(random.integers(0, 60_000, 40_000)), random.integers(-5, 5, 2000)
    return {
        "hashes": hashes,
        "short hashes": hashes >> 25,
        "alike but for low bits": (hashes >> 60 << 60) | (hashes & 7),
        "one hash repeated": np.append(hashes[:9000], np.repeat(hashes[:2], 3000)),
        "hashes from end to end": np.append(hashes, np.array([0, 2**64 - 1], np.uint64))[::-1],
        "all zero": np.zeros(600, np.uint64),
        "few values": few.astype(np.int8),
        "whole range": hashes.view(np.int64),
        "floats": np.append(random.normal(size=900), [0.0, -0.0, np.inf, -np.inf, np.nan, 0.0]),
        "close floats": 1 + few * 2.0**-52,
    }


@pytest.mark.parametrize("name", many_keys())
def test_many_keys_sort_and_search_as_numpy_does(name):
    keys = many_keys()[name]
    np.testing.assert_array_equal(order_of(keys), np.argsort(keys, kind="stable"))
    np.testing.assert_array_equal(order_of(keys, low_bits=3), np.argsort(keys, kind="stable"))
    known = np.sort(keys[: len(keys) * 9 // 10])
    asked = np.concatenate([keys, keys + 1, keys - 1])
    np.testing.assert_array_equal(search(known, asked), np.searchsorted(known, asked))
    np.testing.assert_array_equal(among(asked, known), np.isin(asked, known))
    np.testing.assert_array_equal(distinct(known), np.unique(known))


@quick
@given(st.lists(st.lists(st.integers(0, 99), max_size=30), min_size=1, max_size=4), st.integers(0, 2))
def test_a_search_within_rows_stays_in_its_row(rows, low_bits):
    keys, first = array([key for row in rows for key in sorted(row)]), offsets(array(list(map(len, rows))))
    row, query = np.divmod(np.arange(105 * len(rows)), 105)

    def expected(row, query):
        own = range(first[row], first[row + 1])
        return next((at for at in own if keys[at] >> low_bits == query >> low_bits), ABSENT)

    assert find_in_rows(keys, first, row, query - 1, low_bits).tolist() == list(map(expected, row, query - 1))


@pytest.mark.parametrize("steps", range(-4, 5))
@pytest.mark.parametrize("size", [0, 1, 3])
def test_rolled(size, steps):
    np.testing.assert_array_equal(rolled(np.arange(size), steps), np.roll(np.arange(size), steps))


@quick
@given(numbers, numbers)
def test_members(groups, wanted):
    groups.sort()
    expected = [
        (at, row) for at, own in enumerate(wanted) for row, group in enumerate(groups) if group == own
    ]
    assert list(zip(*members(array(groups), array(wanted)), strict=True)) == expected


def test_a_ratio_to_nothing_is_unknown():
    np.testing.assert_equal(ratio(array([1, 1, 0]), array([2, 0, 0])), [0.5, np.nan, np.nan])


@quick
@given(pairs)
def test_groups(rows):
    keys, values = columns(rows)
    groups = Groups(keys)
    members = [[at for at in range(len(rows)) if keys[at] == key] for key in sorted(set(keys))]
    before = [[other for other in range(at) if keys[other] == keys[at]] for at in range(len(rows))]
    assert groups.keys[groups.of_row].tolist() == keys.tolist()
    assert groups.first.tolist() == [own[0] for own in members]
    assert groups.sizes.tolist() == list(map(len, members))
    assert groups.sum(values).tolist() == [sum(values[own]) for own in members]
    assert groups.max(values).tolist() == [max(values[own]) for own in members]
    assert groups.max(values > 4).tolist() == [max(values[own]) > 4 for own in members]
    assert groups.best(values).tolist() == [max(own, key=values.item) for own in members]
    assert groups.earlier(values).tolist() == [sum(values[own]) for own in before]
    assert groups.ranks().tolist() == list(map(len, before))


@quick
@given(pairs, st.integers(0, 3))
def test_top_of_each(rows, most):
    def betters(at):
        key, merit = rows[at]
        return sum(k == key and (m, -other) > (merit, -at) for other, (k, m) in enumerate(rows))

    expected = [at for at in range(len(rows)) if betters(at) < most]
    assert top_of_each(*columns(rows), most).tolist() == expected


@quick
@given(pairs, st.integers(1, 3))
def test_heaviest_of_each(rows, most):
    groups, weights = columns(sorted(rows, key=lambda row: row[0]))
    first = offsets(np.bincount(groups, minlength=10))
    assert heaviest_of_each(first, weights / 7, most).tolist() == top_of_each(groups, weights, most).tolist()


@dataclass(frozen=True)
class Rows(Table):
    key: Array
    flag: Array
    text: Array
    vector: Array


@dataclass(frozen=True)
class Parcel(Bundle):
    rows: Rows
    loose: Array
    names: list[str]


@pytest.mark.parametrize("size", [0, 1, 2])
def test_tables_come_back_as_they_were_saved(tmp_path, size):
    keys = np.array([2**64 - 1, 0], np.uint64)
    rows = Rows(keys, keys > 0, strings(["😀\0", ""]), np.eye(2, 3, dtype=np.float32)).take(np.arange(size))
    Parcel(rows, keys[:size], ["é"]).save(tmp_path / "parcel")
    loaded = Parcel.from_file(tmp_path / "parcel")
    assert (loaded.loose.tolist(), loaded.names) == (keys[:size].tolist(), ["é"])
    for name, column in rows.columns().items():
        np.testing.assert_array_equal(getattr(loaded.rows, name), column, strict=True)


@quick
@given(pairs)
def test_packed_pairs_and_sets_read_back_in_order(rows):
    keys = np.sort(pair_keys(*columns(rows)))
    assert list(zip(first_of_pair(keys), second_of_pair(keys), strict=True)) == sorted(rows)
    assert list(zip(*set_bits(bit_sets(*columns(rows), 10)), strict=True)) == sorted(set(rows))
