"""Whether a model's claims come true as often, or as far, as it says."""

from typing import TypedDict

import numpy as np

_BINS = 10


class Bin(TypedDict):
    """The means over some examples with about the same claim."""

    examples: int
    claimed: float
    observed: float
    standard_error: float


class Calibration(TypedDict):
    """``error`` is the examples' mean distance between their bin's claim and its outcome."""

    bins: list[Bin]
    error: float


def of_probabilities(probabilities: np.ndarray, came_true: np.ndarray) -> Calibration:
    """In bins of equal width."""
    return _binned(probabilities, came_true, np.linspace(0, 1, _BINS + 1)[1:-1])


def of_values(predictions: np.ndarray, values: np.ndarray) -> Calibration:
    """In bins of equal count."""
    return _binned(predictions, values, np.quantile(predictions, np.arange(1, _BINS) / _BINS))


def _binned(claims: np.ndarray, outcomes: np.ndarray, edges: np.ndarray) -> Calibration:
    places = np.digitize(claims, edges)
    bins = [
        Bin(
            examples=int(inside.sum()),
            claimed=float(claims[inside].mean(dtype=float)),
            observed=float(outcomes[inside].mean()),
            standard_error=float(outcomes[inside].std() / np.sqrt(inside.sum())),
        )
        for inside in (places == place for place in np.unique(places))
    ]
    distance = sum(b["examples"] * abs(b["claimed"] - b["observed"]) for b in bins)
    return Calibration(bins=bins, error=distance / len(claims))
