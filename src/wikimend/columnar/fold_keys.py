"""A key and a fold in one integer, so that one sort serves both, and sets of folds as 32-bit masks."""

import numpy as np

from wikimend.columnar.arrays import Array

FOLD_BITS = 5
_SHIFT, _ONE = np.uint64(FOLD_BITS), np.uint32(1)


def short_keys(keys: Array) -> Array:
    """Shortens hashes to leave room for a fold. It also takes the fold off a key from `with_folds`."""
    return keys >> _SHIFT


def with_folds(short: Array, folds: Array) -> Array:
    """These sort by key, and then by fold."""
    return (short << _SHIFT) | folds.astype(np.uint64)


def folds_in(keys: Array) -> Array:
    return keys & np.uint64(2**FOLD_BITS - 1)


def fold_masks(folds: Array) -> Array:
    """Each fold as a set of one. The sum of distinct ones is their union."""
    return _ONE << folds.astype(np.uint32)
