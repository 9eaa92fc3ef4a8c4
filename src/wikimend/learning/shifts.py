"""Corrects probabilities by labels: a logistic regression with an offset, and most weights 0."""

import numpy as np

from wikimend.columnar.arrays import Array

SUREST = 0.98  # no score is so sure that labels cannot move it
SWEEPS = 8
NOISE = 0.6  # times the root of a feature's count: what chance alone would make of it
RIDGE = 0.05
LONGEST_STEP = 2.0
MOST_GOOD = 1 / 3  # of a feature's labels, if it is to be lowered: else the good would go with the bad
LEAST_HINT = 0.45  # of a mean residual


def shifted(scores: Array, shifts: Array) -> Array:
    """Each moved by so much in log odds. With no shift it stays as it is."""
    result, rows = scores.astype(np.float64), np.flatnonzero(shifts)
    scores, shifts = scores[rows], shifts[rows]
    clipped = np.clip(scores, 1 - SUREST, SUREST)
    moved = clipped / (clipped + (1 - clipped) * np.exp(-shifts))
    result[rows] = np.where(shifts > 0, np.maximum(moved, scores), np.minimum(moved, scores)).round(4)
    return result


def fit_shifts(
    features: Array, scores: Array, labels: Array, counts: Array, penalties: Array, hints: Array
) -> Array:
    """A weight for each feature, by coordinate descent under an L1 penalty.

    `features` has a row for each slot and a column for each label. A feature keeps to one slot; 0 is none.
    Where bad labels are too few to pass a slot's penalty, its hint still puts their like further back.
    """
    weights = np.zeros(features.max(initial=0) + 1)
    clipped = np.clip(scores, 1 - SUREST, SUREST)
    margins = np.log(clipped / (1 - clipped))
    sizes = np.bincount(features.ravel(), minlength=len(weights))
    slots = [np.flatnonzero(np.bincount(row)[1:]) + 1 for row in features]
    for sweep in range(SWEEPS):
        for row, own, penalty in zip(features, slots, penalties, strict=True):
            if not len(own):
                continue
            fitted = 1 / (1 + np.exp(-margins))
            slope = np.bincount(row, counts * (labels - fitted))[own] - RIDGE * weights[own]
            curve = np.bincount(row, counts * np.maximum(fitted * (1 - fitted), 0.1))[own] + RIDGE
            wanted = weights[own] + slope / curve
            # Broad features wait, so that narrow ones explain what they can first.
            bar = (penalty * max(3 - sweep, 1) + NOISE * np.sqrt(sizes[own])) / curve
            steps = np.zeros(len(weights))
            steps[own] = np.sign(wanted) * np.maximum(abs(wanted) - bar, 0) - weights[own]
            steps.clip(-LONGEST_STEP, LONGEST_STEP, out=steps)
            weights += steps
            margins += steps[row]
    residuals = labels - 1 / (1 + np.exp(-margins))
    # These were fitted only so that narrower features are not blamed for what is usual.
    good = np.bincount(features.ravel(), np.tile(labels, len(features)))
    weights[(weights < 0) & (good > MOST_GOOD * sizes)] = 0
    for row, own, hint in zip(features, slots, hints, strict=True):
        means = np.bincount(row, residuals)[own] / sizes[own]
        weights[own] += hint * means * (means < -LEAST_HINT)
    return weights
