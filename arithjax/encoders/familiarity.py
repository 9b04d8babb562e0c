"""How far an input lies from the forms that a model was trained on."""

import numpy as np
from scipy.spatial import KDTree

from arithjax.cache import Arrays
from arithjax.encoders.envelope import Whitening, envelope, fit_whitening

_VALIDATION_QUANTILE = 0.99


def describe_neighbourhood(train: np.ndarray, validation: np.ndarray) -> Arrays:
    """The training forms, fully whitened, and how near to them validation forms come."""
    whiten = fit_whitening(envelope(train), 1.0)
    known = whiten(envelope(train))
    distances = KDTree(known).query(whiten(envelope(validation)))[0]
    return {
        "known": known.astype(np.float32),
        "known_mean": whiten.mean,
        "known_projection": whiten.projection,
        "usual_distance": np.quantile(distances, _VALIDATION_QUANTILE),
    }


def relative_distance(neighbourhood: Arrays, coefficients: np.ndarray) -> np.ndarray:
    """The distance to the nearest training form. It is below 1 for 99% of validation forms."""
    whiten = Whitening(neighbourhood["known_mean"], neighbourhood["known_projection"])
    distances = KDTree(neighbourhood["known"]).query(whiten(envelope(coefficients)))[0]
    return distances / neighbourhood["usual_distance"]
