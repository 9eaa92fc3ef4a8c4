"""Small numbers packed into one integer. Other packages shift and mask no bits themselves."""

import numpy as np

from wikimend.columnar.arrays import Array

PAIR_BITS = 32  # of each number


def pair_keys(firsts: Array, seconds: Array | int) -> Array:
    """Keys that sort by the first number, then by the second. A negative number makes a negative key."""
    return (firsts.astype(np.int64) << PAIR_BITS) | np.asarray(seconds, np.int64)


def first_of_pair(keys: Array) -> Array:
    return keys >> PAIR_BITS


def second_of_pair(keys: Array) -> Array:
    return keys & (2**PAIR_BITS - 1)


def bit_sets(owners: Array, numbers: Array, size: int) -> Array:
    """For each of `size` owners, a 32-bit mask of its numbers. `set_bits` reads them back."""
    masks = np.zeros(size, np.uint32)
    np.bitwise_or.at(masks, owners, np.uint32(1) << numbers.astype(np.uint32))
    return masks


def set_bits(masks: Array) -> tuple[Array, Array]:
    """For 32-bit masks: pairs of a position and the number of a bit that is set there, in order."""
    at = np.flatnonzero(np.unpackbits(masks.astype("<u4").view(np.uint8), bitorder="little").view(bool))
    return at >> 5, at & 31


def power_of_two_above(number: int) -> int:
    return 1 << number.bit_length()


def reversed_bits(number: int) -> int:
    """A 32-bit number read backwards."""
    return int(f"{number:032b}"[::-1], 2)
