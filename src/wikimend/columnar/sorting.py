"""Sorting, faster than numpy's general functions on large arrays of hashes."""

import numpy as np

from wikimend.columnar.arrays import FEW_ROWS, Array, run_starts


def order_of(keys: Array, low_bits: int = 0) -> Array:
    """A stable `argsort`. A plain sort is ten times quicker, so each key carries its row in its low bits.

    That may crowd out the key's own low bits. Where many keys differ in those alone, name them as `low_bits`.
    """
    if len(keys) < FEW_ROWS or keys.dtype.kind not in "iuf":
        return keys.argsort(kind="stable")
    packed, row_bits = _as_unsigned(keys), len(keys).bit_length()
    lost_bits = max(int(packed.max()).bit_length() + row_bits - 64, 0)
    low = low_bits and packed & ((1 << low_bits) - 1)
    packed = packed >> (lost_bits + low_bits) << (low_bits + row_bits) | low << row_bits
    packed |= np.arange(len(keys), dtype=np.uint64)
    packed.sort()
    order = packed.view(np.int64) & ((1 << row_bits) - 1)
    if lost_bits and not ((ordered := keys.take(order))[:-1] <= ordered[1:]).all():
        return order.take(np.argsort(ordered, kind="stable"))  # quick, as few are out of place
    return order


def _as_unsigned(keys: Array) -> Array:
    """64-bit integers in the same order."""
    if keys.dtype.kind == "f":
        bits = np.add(keys, 0, dtype=np.float64).view(np.int64)  # the sum makes 0 of -0
        return (bits ^ ((bits >> 63) | np.int64(-(2**63)))).view(np.uint64)
    return keys if keys.dtype == np.uint64 else np.subtract(keys, keys.min(), dtype=np.int64).view(np.uint64)


def distinct(keys: Array) -> Array:
    """`np.unique`, which takes a hundred times as long on hashes."""
    ordered = np.sort(keys)
    return ordered.compress(run_starts(ordered))
