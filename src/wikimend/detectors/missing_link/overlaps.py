"""Compares ranges of tokens with those that they overlap."""

import numpy as np

from wikimend.arrays import Array, Groups, expand


def best_around(first: Array, stop: Array, values: Array) -> Array:
    """For each range, the greatest value among the longer ranges that hold it, or 0."""
    best, by_start = np.zeros_like(values), np.zeros(stop.max(initial=0), values.dtype)
    lengths = stop - first
    for length in np.unique(lengths):
        longer = np.flatnonzero(lengths > length)
        row, start = expand(first[longer], stop[longer] - length + 1)
        np.maximum.at(by_start, start, values[longer][row])
        best[lengths == length] = by_start[first[lengths == length]]
        by_start[start] = 0
    return best


def best_rival(first: Array, stop: Array, target: Array, values: Array) -> Array:
    """For each range, the greatest value among those that share a token with it and have another target."""
    row, token = expand(first, stop)
    tokens = Groups(token)
    leader = row[tokens.best(values[row])][tokens.of_row]
    is_rival = target[row] != target[leader]
    runner_up = tokens.max(np.where(is_rival, values[row], 0))[tokens.of_row]
    return Groups(row).max(np.where(is_rival, values[leader], runner_up))
