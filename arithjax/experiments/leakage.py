"""How much of the test split the training split gives away."""

import numpy as np

from arithjax.curves.cremona import Curves


def shares_with(curves: Curves, others: Curves, attribute: str) -> np.ndarray:
    """Whether each curve has its class or its family, say, in common with one of the others."""
    known = set(getattr(others, attribute))
    return np.array([name in known for name in getattr(curves, attribute)], bool)


def leakage(train: Curves, test: Curves) -> dict[str, float]:
    """The shares of test curves with an isogenous twin, and with a twin or twist, in training."""
    return {
        "twin_in_training": float(shares_with(test, train, "isogeny_classes").mean()),
        "twist_in_training": float(shares_with(test, train, "twist_families").mean()),
    }


def look_up(known: np.ndarray, rows: np.ndarray) -> np.ndarray:
    """A lookup table's logits: 1 for each row that is among the known ones, and otherwise −1."""
    table = {row.tobytes() for row in known}
    return np.array([1.0 if row.tobytes() in table else -1.0 for row in rows])
