"""Gradient-boosted trees, stored in XGBoost's own format."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import cached_property, lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, BinaryIO, Self

import numpy as np
import pyarrow as pa

from wikimend.columnar.arrays import Array
from wikimend.columnar.table import Stored
from wikimend.learning.features import Examples, Features

if TYPE_CHECKING:
    import xgboost

ROWS_FOR_BINS = 20_000  # enough to place the splits, which costs more than a dozen trees on every row
_MODELS_KEPT = 16
_LOWEST = -1000.0  # below any feature

Objective = Callable[[Array], tuple[Array, Array]]  # from margins to the loss's gradient and its Hessian


class Trees(Stored):
    """XGBoost is imported on first use: that takes a second, which a run with nothing to redo can spare."""

    def __init__(self, booster: "xgboost.Booster") -> None:
        self._booster = booster

    @classmethod
    def fit(cls, examples: Examples, rounds: int, options: Mapping[str, Any]) -> Self:
        import xgboost

        features = examples.features
        layout: dict[str, Any] = {"max_bin": options.get("max_bin"), "nthread": 1}
        bins = xgboost.QuantileDMatrix(features.values[:: len(examples) // ROWS_FOR_BINS + 1], **layout)
        data = xgboost.QuantileDMatrix(
            features.values, examples.label, weight=examples.weight, ref=bins, **layout
        )
        return cls(_boost(data, features.names, rounds, {"objective": "binary:logistic", **options}))

    @classmethod
    def fit_objective(
        cls, features: Features, objective: Objective, rounds: int, options: Mapping[str, Any]
    ) -> Self:
        """Trees that predict margins, for a loss of the caller's own."""
        import xgboost

        data = xgboost.QuantileDMatrix(features.values, max_bin=options.get("max_bin"), nthread=1)
        return cls(_boost(data, features.names, rounds, options, lambda margins, _: objective(margins)))

    @classmethod
    def fit_without_gaps(cls, examples: Examples, rounds: int, options: Mapping[str, Any]) -> Self:
        """Takes "unknown" for the lowest value, which makes learning quicker and scoring twice as quick."""
        features = Features(examples.features.names, np.fmax(examples.features.values, _LOWEST))
        trees = cls.fit(replace(examples, features=features), rounds, options)
        trees._booster.set_attr(lowest=str(_LOWEST))
        return trees

    def predict(self, features: Features) -> Array:
        if not len(features.values):
            return np.empty(0, np.float32)
        names, lowest = self._inputs
        values = features.only(names).values
        values = np.fmax(values, float(lowest)) if lowest else values
        return np.asarray(self._booster.inplace_predict(values, validate_features=False))

    @cached_property
    def _inputs(self) -> tuple[list[str], str | None]:
        return list(self._booster.feature_names or ()), self._booster.attr("lowest")

    def gains(self) -> dict[str, float]:
        """For each feature that is used, what its splits took off the loss in training."""
        scores = self._booster.get_score(importance_type="total_gain")
        return {name: float(np.sum(gain)) for name, gain in scores.items()}

    @classmethod
    def read_ubj(cls, path: Path) -> Self:
        """A file of XGBoost's own, as the bundled models are. `from_file` reads the cache's."""
        return cls(_parsed(path.read_bytes()))

    def write_ubj(self, path: Path) -> None:
        with path.open("wb") as file:
            self.pack(file)

    def pack(self, file: BinaryIO) -> None:
        file.write(self._booster.save_raw("ubj"))

    @classmethod
    def unpack(cls, content: pa.Buffer) -> Self:
        return cls(_parsed(content.to_pybytes()))


def _boost(
    data: "xgboost.DMatrix",
    names: list[str],
    rounds: int,
    options: Mapping[str, Any],
    objective: Callable[[Array, Any], tuple[Array, Array]] | None = None,
) -> "xgboost.Booster":
    """On one thread, since the order of sums would otherwise let the number of cores change the model."""
    import xgboost

    options = {**options, "nthread": 1}
    if "monotone_constraints" in options:
        options["monotone_constraints"] = tuple(options["monotone_constraints"].get(n, 0) for n in names)
    booster = xgboost.train(options, data, rounds, obj=objective)
    booster.feature_names = names  # only now, or XGBoost compares them in every round
    return booster


@lru_cache(_MODELS_KEPT)
def _parsed(model: bytes) -> "xgboost.Booster":
    """Every shard asks for the same models, and parsing one costs more than scoring a shard with it."""
    import xgboost

    return xgboost.Booster(model_file=bytearray(model), params={"nthread": 1})
