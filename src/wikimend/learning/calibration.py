"""Turns a model's held-out predictions into chances that come true as often as they say."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from wikimend.arrays import Array
from wikimend.tables import Bundle

_DOUBT = 2.0  # pulls towards no change, which is all that a handful of cases can justify
_NEWTON_STEPS = 25
_EDGE = 1e-6


def log_odds(chance: Array) -> Array:
    chance = np.clip(np.asarray(chance, np.float64), _EDGE, 1 - _EDGE)
    return np.log(chance / (1 - chance))


def logistic(odds: Array) -> Array:
    return 0.5 + 0.5 * np.tanh(odds / 2)


@dataclass(frozen=True)
class Calibration(Bundle):
    """Platt's scaling: a straight line in log-odds, so the ranking stays as it is."""

    slope: float = 1.0
    shift: float = 0.0

    @classmethod
    def fit(cls, chance: Array, right: Array) -> Self:
        order = np.lexsort((right, chance))  # a fixed order of sums, however the wiki was sharded
        inputs, right = np.column_stack([log_odds(chance[order]), np.ones(len(order))]), right[order]
        unchanged = np.array([1.0, 0.0])
        line = np.zeros(2)  # from a flat start, Newton's steps do not overshoot
        for _ in range(_NEWTON_STEPS):
            fitted = logistic(inputs @ line)
            gradient = inputs.T @ (fitted - right) + _DOUBT * (line - unchanged)
            curvature = inputs.T @ (inputs * (fitted * (1 - fitted))[:, None]) + _DOUBT * np.eye(2)
            line -= np.linalg.solve(curvature, gradient)
        return cls(*line.round(6).tolist())

    def __call__(self, chance: Array) -> Array:
        return logistic(self.slope * log_odds(chance) + self.shift)
