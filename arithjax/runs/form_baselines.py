"""Ways to a weight with no network. Each is fitted without the test split."""

from collections.abc import Callable, Mapping

import numpy as np
from scipy.spatial import KDTree

from arithjax.data.forms.rows import ChlPowers, EtaPowers, Row
from arithjax.encoders.envelope import envelope, fit_whitening
from arithjax.training.baselines import real_predictions
from arithjax.training.task import Examples

_WHITENING = 0.5


def relative_errors(predicted: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """In percent. As in the paper, forms of weight 0 are left out."""
    counted = labels != 0
    return 100 * abs(predicted[counted] / labels[counted] - 1)


def error_percent(predicted: np.ndarray, labels: np.ndarray) -> float:
    return float(relative_errors(predicted, labels).mean())


def baseline_errors(row: Row, splits: Mapping[str, Examples], seed: int) -> dict[str, float]:
    train, test = splits["train"], splits["test"]
    whiten = fit_whitening(envelope(train.rows), _WHITENING)
    known, new = whiten(envelope(train.rows)), whiten(envelope(test.rows))
    usual = real_predictions(Examples(known, np.arcsinh(train.labels)), new, seed)
    found = {
        "constant": np.sinh(usual["constant"]),
        "least_squares": least_squares(train, splits["validation"])(test.rows),
        "boosted_trees": np.sinh(usual["boosted_trees"]),
        "nearest_neighbour": train.labels[KDTree(known).query(new)[1]],
        "exact_formula": exact_formula(row, test.rows),
    }
    return {name: error_percent(v, test.labels) for name, v in found.items() if v is not None}


def least_squares(train: Examples, validation: Examples) -> Callable[[np.ndarray], np.ndarray]:
    """Linear in the envelope, for the weight or its asinh, whichever validates better."""

    def design(coefficients: np.ndarray) -> np.ndarray:
        return np.pad(envelope(coefficients), ((0, 0), (1, 0)), constant_values=1)

    x, y = design(train.rows), train.labels
    scale = np.maximum(abs(y), 1)
    plain = np.linalg.lstsq(x / scale[:, None], y / scale)[0]
    logarithmic = np.linalg.lstsq(x, np.arcsinh(y))[0]
    fits: list[Callable[[np.ndarray], np.ndarray]] = [
        lambda rows: design(rows) @ plain,
        lambda rows: np.sinh(np.clip(design(rows) @ logarithmic, -50, 50)),
    ]
    return min(fits, key=lambda fit: error_percent(fit(validation.rows), validation.labels))


def exact_formula(row: Row, rows: np.ndarray) -> np.ndarray | None:
    """The label from c₁/c₀, which is −2w for η²ʷ and −2w − 24 with E₂; None where unknown."""
    recipe, logs, signs = row.recipe, rows["log_magnitude"], rows["sign"]
    if isinstance(recipe, ChlPowers):
        slope, offset = -1 / 2 if recipe.order == 1 else -1, 0
    elif isinstance(recipe, EtaPowers) and not (recipe.first_position or recipe.slice_of):
        slope, offset = -1 / 2, -12 if recipe.with_e2 else 0
    else:
        return None
    return slope * signs[:, 1] * signs[:, 0] * np.exp(logs[:, 1] - logs[:, 0]) + offset
