"""A row's forms as a table, and the ways to split them."""

import hashlib
import logging

import numpy as np

from arithjax.cache import Arrays, cached
from arithjax.data.forms.rows import ROWS
from arithjax.data.splits import Splits, split_masks
from arithjax.data.table import Table
from arithjax.encoders.envelope import as_coefficients, normalised

logger = logging.getLogger("arithjax")

SPLITS = ("magnitudes", "random")
_VALIDATION_FRACTION, _TEST_FRACTION = 0.15, 0.1
_CODE = ("qseries/[!_]*.py", "data/forms/series.py", "data/forms/rows.py")


def load_forms(name: str) -> Table:
    """The data of a row, such as "T3.1". Its column label is the paper's, and weight the true one.

    Its groups are the ways to split. "random" is the paper's, "magnitudes" keeps forms with equal
    |c| together, and "powers" keeps each product of thetas with those that swap θ₃ and θ₄.
    """
    row = ROWS[name]

    def build() -> Arrays:
        from arithjax.data.forms.series import family_arrays  # Loads FLINT.

        logger.info("Computing the series of %s.", name)
        return family_arrays(row.recipe)

    arrays = cached(name, repr(row.recipe), _CODE, build)
    names, weights = arrays["names"], arrays["weights"]
    coefficients = as_coefficients(arrays["log_magnitudes"], arrays["signs"])
    if row.is_normalised:
        coefficients = normalised(coefficients)
    tuples = (powers.split(",") for powers in arrays["powers"])
    groups = {
        "random": names,
        "magnitudes": names[_first_with_equal_magnitudes(coefficients)],
        "powers": np.array([",".join([*p[:2], *sorted(p[2:])]) for p in tuples]),
    }
    return Table(
        coefficients, names, {"weight": weights, "label": weights - row.label_shift}, groups
    )


def split_forms(forms: Table, split: str, seed: int) -> Splits:
    """75:15:10, by one of the groups, or for "larger_weights" with the largest |label| as test."""
    largest = None
    if split == "larger_weights":
        sizes, split = abs(forms["label"]), "magnitudes"
        largest = sizes > np.quantile(sizes, 1 - _TEST_FRACTION)
    masks = split_masks(forms.groups[split], _VALIDATION_FRACTION, _TEST_FRACTION, seed, largest)
    return {name: forms.where(mask) for name, mask in masks.items()}


def _first_with_equal_magnitudes(coefficients: np.ndarray) -> np.ndarray:
    rounded = coefficients["log_magnitude"].round(8) + 0.0  # The sum turns −0 into 0.
    digests = [hashlib.sha256(row.tobytes()).digest() for row in rounded]
    _, first, inverse = np.unique(digests, return_index=True, return_inverse=True)
    return first[inverse]
