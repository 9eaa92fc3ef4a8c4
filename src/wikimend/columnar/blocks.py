"""Works through a whole wiki's columns a block of rows at a time. Large results go to mapped files."""

from collections.abc import Callable, Iterable, Iterator

import numpy as np

from wikimend.columnar.arrays import Array, in_chunks
from wikimend.columnar.external_sort import by_key, in_order, joined, spilled_zeros
from wikimend.columnar.sorting import distinct


def row_blocks(rows: int) -> Iterator[Array]:
    """The row numbers, in at least one block."""
    return (np.arange(own.start, own.stop) for own in in_chunks(range(rows)))


def in_blocks(compute: Callable[[Array], Array], rows: int) -> Array:
    """`compute(np.arange(rows))`, for a function of each row number alone."""
    return joined((compute(block),) for block in row_blocks(rows))[0]


def rows_where(test: Callable[[Array], Array], rows: int) -> Array:
    return in_blocks(lambda block: block[test(block)], rows)


def counts_of(blocks: Iterable[Array], size: int) -> Array:
    """`np.bincount` over all the blocks."""
    counts = spilled_zeros(size, np.int64)
    for block in blocks:
        np.add.at(counts, block, 1)
    return counts


def distinct_of(blocks: Iterable[Array]) -> Array:
    """`distinct` over all the blocks."""
    return joined((distinct(keys),) for (keys,) in by_key((distinct(block),) for block in blocks))[0]


def highest_of_lowest(blocks: Iterable[Array], most: int) -> np.uint64:
    """The key up to which a sample has so many of them."""
    return in_order(blocks)[:most].max(initial=0)
