"""Ways to a weight with no network. Each is fitted without the test split."""

from collections.abc import Callable

import numpy as np
from scipy.spatial import KDTree

from arithjax.experiments.weights.data import Coefficients
from arithjax.experiments.weights.encoding import envelope, fit_whitening
from arithjax.experiments.weights.rows import ChlPowers, EtaPowers, Row
from arithjax.training.task import Examples

_NEIGHBOUR_WHITENING = 0.5


def error_percent(predicted: np.ndarray, labels: np.ndarray) -> float:
    """The paper's mean relative error. Forms of weight 0 are left out."""
    counted = labels != 0
    return float(100 * abs(predicted[counted] / labels[counted] - 1).mean())


def baseline_errors(row: Row, splits: dict[str, Examples]) -> dict[str, float]:
    test = splits["test"]
    found = {
        "least_squares": least_squares(splits["train"], splits["validation"])(test.rows),
        "nearest_neighbour": nearest_neighbour(splits["train"], test.rows),
        "exact_formula": exact_formula(row, test.rows),
    }
    return {name: error_percent(v, test.labels) for name, v in found.items() if v is not None}


def least_squares(train: Examples, validation: Examples) -> Callable[[Coefficients], np.ndarray]:
    """Linear in the envelope, for the weight or its asinh, whichever validates better."""

    def design(coefficients: Coefficients) -> np.ndarray:
        return np.pad(envelope(coefficients), ((0, 0), (1, 0)), constant_values=1)

    x, y = design(train.rows), train.labels
    scale = np.maximum(abs(y), 1)
    plain = np.linalg.lstsq(x / scale[:, None], y / scale)[0]
    logarithmic = np.linalg.lstsq(x, np.arcsinh(y))[0]
    fits: list[Callable[[Coefficients], np.ndarray]] = [
        lambda rows: design(rows) @ plain,
        lambda rows: np.sinh(np.clip(design(rows) @ logarithmic, -50, 50)),
    ]
    return min(fits, key=lambda fit: error_percent(fit(validation.rows), validation.labels))


def nearest_neighbour(train: Examples, rows: Coefficients) -> np.ndarray:
    known = envelope(train.rows)
    whiten = fit_whitening(known, _NEIGHBOUR_WHITENING)
    return train.labels[KDTree(whiten(known)).query(whiten(envelope(rows)))[1]]


def exact_formula(row: Row, rows: Coefficients) -> np.ndarray | None:
    """The label from c₁/c₀, which is −2w for η²ʷ and −2w − 24 with E₂; None where unknown."""
    recipe, logs = row.recipe, rows.log_magnitudes
    if isinstance(recipe, ChlPowers):
        slope, offset = -1 / 2 if recipe.order == 1 else -1, 0
    elif isinstance(recipe, EtaPowers) and not (recipe.first_position or recipe.slice_of):
        slope, offset = -1 / 2, -12 * recipe.with_e2
    else:
        return None
    return slope * rows.signs[:, 1] * rows.signs[:, 0] * np.exp(logs[:, 1] - logs[:, 0]) + offset
