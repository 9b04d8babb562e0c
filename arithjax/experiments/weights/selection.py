"""Which of a series' coefficients a row reads."""

import numpy as np

from arithjax.experiments.weights.rows import EtaPowers

DATA_SEED = 0  # A row's data is the same for every run.


def eta_positions(recipe: EtaPowers) -> np.ndarray:
    """Counted from the series' first term, zeros included."""
    if not recipe.slice_of:
        return recipe.first_position + np.arange(recipe.num_coefficients)
    shuffled = np.random.RandomState(DATA_SEED).permutation(recipe.slice_of)
    return np.sort(shuffled[: recipe.num_coefficients])
