"""The CNNs' inputs: the twist field, and its first column."""

from collections.abc import Callable

import jax
import numpy as np

from arithjax.encoders.encoder import Encoder
from arithjax.encoders.probes import probe_traces
from arithjax.lfunctions.characters import character_values
from arithjax.lfunctions.kind import ELLIPTIC, Kind
from arithjax.lfunctions.twists import twist
from arithjax.models.affine_field import fold_if_affine


def twist_field_encoder(chi: np.ndarray, kind: Kind = ELLIPTIC) -> Encoder:
    """For multipliers chi (primes, characters)."""
    return _folded(lambda z: twist(z, chi), len(chi), kind)


def first_column_encoder(num_primes: int, kind: Kind = ELLIPTIC) -> Encoder:
    """R under the trivial character."""
    trivial = character_values(num_primes, 1)
    return _folded(lambda z: twist(z, trivial)[..., 0], num_primes, kind)


def random_phases(size: int, seed: int) -> np.ndarray:
    """The table of χ(p) with random arguments. Its zeros and its trivial first column stay."""
    turns = np.random.RandomState(seed).uniform(size=(size, size))  # A stream that never changes.
    turns[:, 0] = 0
    return abs(character_values(size, size)) * np.exp(2j * np.pi * turns)


def _folded(field: Callable[[jax.Array], jax.Array], num_primes: int, kind: Kind) -> Encoder:
    """The field stays in folded form as long as ``twist`` is affine in z."""
    inputs = fold_if_affine(field, ELLIPTIC.normalise(probe_traces(num_primes)))
    return Encoder(kind.rescale, lambda traces: inputs(ELLIPTIC.normalise(traces)))
