"""Short records of a run's data and equations, by which a later command notices an edit."""

import hashlib
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import jax
import numpy as np

from arithjax.encoders.encoder import Encoder
from arithjax.errors import InputError
from arithjax.lfunctions.kind import in_fixed_width
from arithjax.models.affine_field import as_array

Fingerprint = str | list[list[float]]
Fingerprints = dict[str, Fingerprint]  # By what each is of, as a message names it.

ENCODER = "the code of the model's input"

_SUMS = 24
# Rounding in float32 moves a sum by about 10⁻⁶ of its terms' length, on any device.
_TOLERANCE = 1e-4


def exact(arrays: Iterable[np.ndarray]) -> Fingerprint:
    """Of whole numbers."""
    digest = hashlib.sha256()
    for array in arrays:
        digest.update(repr(array.shape).encode())
        digest.update(np.ascontiguousarray(in_fixed_width(array)).data)
    return digest.hexdigest()[:24]


def rounded(arrays: Any) -> Fingerprint:
    """Of floats. A few sums of the entries with random signs, and the length of their terms."""
    values = np.concatenate([np.ravel(x).astype(float) for x in jax.tree.leaves(arrays)])
    places, signs = np.divmod(np.random.RandomState(0).randint(2 * _SUMS, size=len(values)), 2)
    sums = np.bincount(places, values * (2 * signs - 1), _SUMS)
    return [sums.tolist(), np.sqrt(np.bincount(places, values**2, _SUMS)).tolist()]


def of_encoder(encoder: Encoder, probes: np.ndarray) -> Fingerprint:
    """The model's inputs for fixed rows."""
    with jax.default_matmul_precision("highest"):
        inputs = jax.jit(lambda rows: as_array(encoder.model_inputs(rows)))
        return rounded(inputs(encoder.encode(probes)))


def require_unchanged(folder: Path, stored: Fingerprints, current: Fingerprints) -> None:
    for name, fingerprint in current.items():
        if name in stored and not _agree(stored[name], fingerprint):
            raise InputError(
                f"Since the run in {folder} was made, {name} has changed, so its model and scores "
                "no longer apply. Train again in another --workdir, or undo the change."
            )


def _agree(stored: Fingerprint, current: Fingerprint) -> bool:
    if isinstance(stored, str) or isinstance(current, str):
        return stored == current
    return bool((abs(np.subtract(stored, current)) <= _TOLERANCE * np.array(stored[1])).all())
