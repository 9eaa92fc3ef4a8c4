"""Term matrices and their index, against plain Python."""

import numpy as np
import pytest

from wikimend.columnar.groups import top_of_each
from wikimend.columnar.hashing import mix
from wikimend.retrieval.count_table import CountTable
from wikimend.retrieval.frequencies import DocumentFrequencies
from wikimend.retrieval.inverted_index import InvertedIndex, postings
from wikimend.retrieval.term_matrix import TermMatrix
from wikimend.retrieval.vectors import Vectors
from wikimend.utils.lazy_imports import sparse

pytestmark = pytest.mark.parametrize("seed", range(5))


def random_matrix(seed, size=12):
    random = np.random.default_rng(seed)
    rows, keys = random.integers(size - 1, size=150), random.integers(20, size=150)
    dense = np.zeros((size, 20))
    np.add.at(dense, (rows, keys), 1)
    return TermMatrix.count(rows, keys, size), dense


def test_products_agree_with_dense_ones(seed):
    (one, a), (other, b) = random_matrix(seed), random_matrix(seed + 100)
    rows, others = np.divmod(np.arange(144), 12)
    expected = (a @ b.T).ravel()
    assert (one.dot(rows, other, others) == expected).all()
    assert (one.dot_of_numbered(rows, other, others, 20) == expected).all()
    assert (InvertedIndex.of(other, 12).match(one).scores(rows, others) == expected).all()


def test_many_long_rows_are_searched_and_multiplied_as_dense_ones_are(seed):
    random, terms = np.random.default_rng(seed), mix(np.arange(400))
    dense = random.integers(1, 4, (100, 400)) * (random.random((100, 400)) < random.random((100, 1)) ** 2)
    dense[[0, 50, 99]] = 0
    rows, columns = (np.repeat(each, dense[dense > 0]) for each in np.nonzero(dense))
    asked, others, column = random.integers((100, 100, 400), size=(3000, 3)).T
    assert (
        TermMatrix.count(rows, terms[columns], 100).get(asked, terms[column]) == dense[asked, column]
    ).all()
    numbered = TermMatrix.count(rows, columns, 100)
    assert (numbered.dot_of_numbered(asked, numbered, others, 400) == (dense @ dense.T)[asked, others]).all()


def test_vectors_give_the_cosines_and_weights_of_dense_ones(seed):
    _, dense = random_matrix(seed)
    vectors = Vectors.of(*np.nonzero(dense), dense[dense > 0], dense.shape)
    unit = dense / np.maximum(np.linalg.norm(dense, axis=1, keepdims=True), 1e-9)
    rows, others, columns = np.random.default_rng(seed).integers((12, 12, 20), size=(300, 3)).T
    assert vectors.cosines(rows, vectors, others) == pytest.approx((unit @ unit.T)[rows, others])
    assert vectors.get(rows, columns) == pytest.approx(unit[rows, columns])


def test_the_heaviest_are_kept_and_the_earlier_win_ties(seed):
    matrix, _ = random_matrix(seed)
    assert (matrix.heaviest(3).cells == matrix.cells[top_of_each(matrix.row, matrix.weight, 3)]).all()


def test_a_term_lists_few_pages_however_many_have_it(seed):
    matrix, dense = random_matrix(seed)
    index = InvertedIndex.of(matrix, 2)
    for term, first, stop in zip(index.terms, index.first, index.first[1:], strict=False):
        assert sorted(index.weight[first:stop]) == sorted(dense[:, term][dense[:, term] > 0])[-2:]


def test_frequencies_of_parts_add_up_and_weigh_every_term(seed):
    (one, a), (other, b) = random_matrix(seed), random_matrix(seed + 100)
    found = DocumentFrequencies.merge(part.document_frequencies() for part in (one, other))
    expected = np.append((np.vstack([a, b]) > 0).sum(axis=0), 0)  # the last term is unknown
    assert (found.frequency(np.arange(21)) == expected).all()
    assert found.idf(np.arange(21)) == pytest.approx(np.log(25 / np.maximum(expected, 1)))


def test_a_search_is_as_wide_as_the_documents_that_it_reaches(seed, monkeypatch):
    matrix, dense = random_matrix(seed)
    numbers, widths, make = np.arange(12) * 1_000_000, [], sparse.csr_array
    index = InvertedIndex.gather(postings(matrix, numbers), 12)

    def watched(arrays, shape):
        widths.append(shape[1])
        return make(arrays, shape)

    monkeypatch.setattr(sparse, "csr_array", watched)
    rows, others = np.divmod(np.arange(144), 12)
    assert (index.match(matrix).scores(rows, numbers[others]) == (dense @ dense.T).ravel()).all()
    assert max(widths) <= 20


def test_a_count_table_has_each_count_up_to_its_limit(seed):
    random, terms = np.random.default_rng(seed), mix(np.arange(200))
    dense = random.integers(1, 80, (30, 200)) * (random.random((30, 200)) < random.random((30, 1)) ** 3)
    dense[[0, 15, 29]] = 0
    rows, columns = (np.repeat(each, dense[dense > 0]) for each in np.nonzero(dense))
    asked, column = np.divmod(np.arange(dense.size), 200)
    table = CountTable.of(TermMatrix.count(rows, terms[columns], 30))
    assert (table.get(asked, terms[column]) == np.minimum(dense, 63).ravel()).all()
