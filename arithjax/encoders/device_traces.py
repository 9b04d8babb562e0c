"""Traces of any weight in types that a device holds, with their congruences kept exact."""

from collections.abc import Iterable
from typing import Any, NamedTuple

import jax
import numpy as np

from arithjax.curves.congruences import residue_shares
from arithjax.lfunctions.kind import ELLIPTIC, Kind


class DeviceTraces(NamedTuple):
    """``rescaled`` is a_p/p^(k/2 − 1). In weight 2 that is a_p, which needs no ``residues``."""

    rescaled: Any
    residues: dict[int, Any]

    @classmethod
    def of(cls, traces: np.ndarray, kind: Kind, moduli: Iterable[int]) -> DeviceTraces:
        moduli = () if kind == ELLIPTIC else moduli
        return cls(kind.rescale(traces), {m: (traces % m).astype(np.int16) for m in moduli})

    def residue_shares(self, modulus: int) -> jax.Array:
        """The determinant of Frobenius is a power of p, so in any weight p's class fixes it."""
        return residue_shares(self.residues[modulus] if self.residues else self.rescaled, modulus)
