"""Dot products of sparse rows whose terms are small numbers, pair by pair."""

from typing import NamedTuple

import numpy as np

from wikimend.columnar.arrays import Array
from wikimend.columnar.kernels import Integers, Output, kernel, unsigned
from wikimend.columnar.sorting import order_of


class Rows(NamedTuple):
    """Some rows of a sparse matrix, of which the others may be very many."""

    first: Array
    term: Array
    weight: Array
    rows: Array


def dot_products(own: Rows, other: Rows, width: int, term_mask: int = -1) -> Array:
    """Each of `own` is made dense, once. `term_mask` takes a term out of whatever is stored with it."""
    most = (other.first.take(other.rows + 1) - other.first.take(other.rows)).sum()
    shared, bounds = np.empty(most + 1, np.float32), np.zeros(len(own.rows) + 1, np.int64)
    order, dense = order_of(own.rows), np.zeros(width, np.float32)
    _multiply(*own, *other, order, term_mask, dense, shared, bounds)
    sums, has_any = np.zeros(len(order), np.float32), np.flatnonzero(bounds[1:] > bounds[:-1])
    sums[order[has_any]] = np.add.reduceat(shared[: bounds[-1]], bounds[has_any])
    return sums


@kernel
def _multiply(
    first: Array,
    term: Array,
    weight: Array,
    rows: Integers,
    other_first: Array,
    other_term: Array,
    other_weight: Array,
    other_rows: Integers,
    order: Integers,
    mask: int,
    dense: Output,
    products: Output,
    bounds: Output,
) -> None:
    """The products of each pair's shared terms, end to end."""
    start = stop = count = unsigned(0)
    for place in range(len(order)):
        row, other_row = rows[order[place]], other_rows[order[place]]
        if start != unsigned(first[row]) or stop != unsigned(first[row + 1]):
            for at in range(start, stop):
                dense[unsigned(term[at] & mask)] = 0
            start, stop = unsigned(first[row]), unsigned(first[row + 1])
            for at in range(start, stop):
                dense[unsigned(term[at] & mask)] = weight[at]
        for at in range(unsigned(other_first[other_row]), unsigned(other_first[other_row + 1])):
            products[count] = product = dense[unsigned(other_term[at] & mask)] * other_weight[at]
            count += unsigned(product != 0)
        bounds[place + 1] = count
