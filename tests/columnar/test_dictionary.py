"""A column of dense ids reads, and is stored, as the hashes that it stands for."""

from dataclasses import dataclass

import numpy as np
import pytest

from wikimend.columnar.arrays import Array
from wikimend.columnar.dictionary import encoded, for_each_distinct
from wikimend.columnar.groups import Groups
from wikimend.columnar.hashing import combine, hash_bigrams, hash_ranges, mix
from wikimend.columnar.search import among, find
from wikimend.columnar.table import Table

ROWS = 140_000


@dataclass(frozen=True)
class Words(Table):
    word: Array


@pytest.fixture(params=[1, 255, 256, 65_536, 70_000])
def hashes(request):
    return mix(np.random.default_rng(0).permutation(ROWS) % request.param)


def same(got, expected):
    np.testing.assert_array_equal(np.asarray(got), expected, strict=True)


def test_it_reads_as_an_array(hashes):
    column, keys = encoded(hashes), np.unique(hashes)[::2]
    for rows in (7, slice(3, 90), np.array([[5, -1], [0, 5]]), hashes > hashes[0]):
        same(column[rows], hashes[rows])
    same(column != hashes[0], hashes != hashes[0])
    same(combine(column, column), combine(hashes, hashes))
    same(Groups(column).first, Groups(hashes).first)
    same(find(keys, column), find(keys, hashes))
    same(among(column, keys), np.isin(hashes, keys))


def test_a_function_sees_each_value_once(hashes):
    seen = []
    same(for_each_distinct(lambda own: seen.append(own) or mix(own), encoded(hashes)), mix(hashes))
    same(np.sort(seen[0]), np.unique(hashes))


@pytest.mark.parametrize("save", [Words.save, Words.save_compressed])
def test_it_is_stored_whole(hashes, save, tmp_path):
    save(Words(encoded(hashes)), tmp_path / "ids")
    stored = Words.from_file(tmp_path / "ids")
    for rows in (np.arange(0), np.array([9, 2, 9])):
        same(stored.view(rows).word, hashes[rows])
    assert stored.cell("word", 9) == hashes[9]
    same(stored.word, hashes)
    same(Words.pooled([stored, Words(hashes)]).word, np.tile(hashes, 2))


def test_few_words_take_a_fraction_of_the_room(tmp_path):
    Words(encoded(mix(np.arange(ROWS) % 1000))).save(tmp_path / "ids")
    assert (tmp_path / "ids").stat().st_size < 2.1 * ROWS


def test_bigrams_hash_as_ranges_do(hashes):
    first = np.arange(ROWS - 1)
    same(hash_bigrams(hashes), hash_ranges(hashes, first, first + 2))
    same(mix(hashes[:-1]), hash_ranges(hashes, first, first + 1))
