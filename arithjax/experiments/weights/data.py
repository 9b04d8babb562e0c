"""A row's forms, from the cache, and the ways to split them."""

import hashlib
import logging
from typing import NamedTuple

import numpy as np

from arithjax.cache import Arrays, cached
from arithjax.experiments.splits import seeded_uniform
from arithjax.experiments.weights.rows import ROWS

logger = logging.getLogger("arithjax")

VALIDATION_FRACTION, TEST_FRACTION = 0.15, 0.1
SPLITS = ("magnitudes", "random")
_SOURCES = (
    "qseries/[!_]*.py",
    "experiments/weights/families.py",
    "experiments/weights/selection.py",
)


class Coefficients(NamedTuple):
    """(forms, coefficients) as log |c|, which is −∞ at a zero, and the sign."""

    log_magnitudes: np.ndarray
    signs: np.ndarray

    def where(self, selection: np.ndarray) -> "Coefficients":
        return Coefficients(self.log_magnitudes[selection], self.signs[selection])

    def normalised(self) -> "Coefficients":
        """Each form scaled to length 1."""
        log_lengths = np.logaddexp.reduce(2 * self.log_magnitudes, axis=1, keepdims=True) / 2
        return Coefficients(self.log_magnitudes - log_lengths, self.signs)


class Forms(NamedTuple):
    """``labels`` are the paper's, and differ from the true ``weights`` in Table 2."""

    names: np.ndarray
    powers: np.ndarray
    weights: np.ndarray
    labels: np.ndarray
    coefficients: Coefficients

    @property
    def magnitude_classes(self) -> np.ndarray:
        """For each form the name of the first one with the same |c|."""
        rounded = self.coefficients.log_magnitudes.round(8) + 0.0  # The sum turns −0 into 0.
        digests = [hashlib.sha256(row.tobytes()).digest() for row in rounded]
        _, first, inverse = np.unique(digests, return_index=True, return_inverse=True)
        return self.names[first[inverse]]


def load_forms(name: str) -> Forms:
    """The data of a row, such as "T3.1"."""
    row = ROWS[name]

    def build() -> Arrays:
        from arithjax.experiments.weights.families import family_arrays

        logger.info("Computing the series of %s.", name)
        return family_arrays(row.recipe)

    arrays = cached(name, repr(row.recipe), _SOURCES, build)
    coefficients = Coefficients(arrays["log_magnitudes"], arrays["signs"])
    return Forms(
        arrays["names"],
        arrays["powers"],
        arrays["weights"],
        arrays["weights"] - row.label_shift,
        coefficients.normalised() if row.is_normalised else coefficients,
    )


def split_forms(forms: Forms, split: str, seed: int) -> dict[str, np.ndarray]:
    """Masks for 75% "train", 15% "validation" and 10% "test".

    "random" is the paper's split, and "magnitudes" keeps forms with equal |c| together. "powers"
    keeps each product of thetas together, with those that swap θ₃ and θ₄. "larger_weights" tests on
    the largest |weight|.
    """
    if split == "powers":
        tuples = (powers.split(",") for powers in forms.powers)
        units = np.array([",".join([*p[:2], *sorted(p[2:])]) for p in tuples])
    else:
        units = forms.names if split == "random" else forms.magnitude_classes
    draws = seeded_uniform(units, seed, "split")
    if split == "larger_weights":
        sizes = abs(forms.labels)
        draws[sizes > np.quantile(sizes, 1 - TEST_FRACTION)] = -1
    ahead = np.searchsorted(np.sort(draws), draws)  # Forms in earlier units.
    test = draws < 0 if split == "larger_weights" else ahead < round(TEST_FRACTION * len(draws))
    held_out = ahead < round((TEST_FRACTION + VALIDATION_FRACTION) * len(draws))
    return {"train": ~held_out, "validation": held_out & ~test, "test": test}
