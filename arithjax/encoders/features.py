"""The inputs of the compact models: fixed functions of the traces, in named groups."""

import collections
import dataclasses
import functools
import itertools

import jax
import jax.numpy as jnp
import numpy as np

from arithjax.curves.congruences import least_discriminant
from arithjax.encoders.batches import in_calls_of
from arithjax.encoders.device_traces import DeviceTraces
from arithjax.encoders.encoder import Encoder
from arithjax.lfunctions.dirichlet_series import smoothed_sums
from arithjax.lfunctions.kind import ELLIPTIC, Kind
from arithjax.lfunctions.symmetry import VANISHING_SCALE, best_symmetries
from arithjax.lfunctions.trace_laws import log_likelihood_ratio

_CODE = ("primes.py", "curves/*.py", "lfunctions/*.py", "encoders/*.py")
_ROWS_PER_CALL = 256
_SMALL_COEFFICIENT = 0.1  # About the error of a Taylor coefficient from the fit.


@dataclasses.dataclass(frozen=True)
class Features:
    """Its fields are those of the config. A row holds every group, side by side."""

    num_primes: int
    leading_traces: int
    moduli: tuple[int, ...]
    max_discriminant: int
    num_scales: int
    doubtful_primes: int
    trace_laws: bool = False
    symmetry: bool = False
    kind: Kind = ELLIPTIC

    def groups(self, given: DeviceTraces) -> dict[str, jax.Array]:
        """Each group as (curves, features), with values of order 1. The sums come last.

        Rescaled traces of any even weight have the Euler factors of weight 2, and so its sums. The
        discriminant, the likelihood ratio and the symmetry are for weight 2 alone.
        """
        traces = given.rescaled
        groups = {"leading traces": 2 * ELLIPTIC.normalise(traces)[:, : self.leading_traces]}
        groups |= {f"residues mod {m}": given.residue_shares(m) for m in self.moduli}
        if self.max_discriminant:
            size, witnesses = least_discriminant(traces, self.max_discriminant)
            found, bits = (size > 0).astype(jnp.float32), witnesses.astype(jnp.float32)
            evidence = found * (bits - jnp.log2(jnp.maximum(size, 1).astype(jnp.float32)))
            groups["discriminant"] = jnp.stack([4 * found - 2, evidence / 8], axis=1)
        if self.trace_laws:
            groups["likelihood ratio"] = jnp.arcsinh(log_likelihood_ratio(traces) / 4)[:, None]
        if self.symmetry:
            sums = smoothed_sums(traces, self.num_scales, self.doubtful_primes, VANISHING_SCALE)
            fits = best_symmetries(sums, self.num_primes, self.num_scales, self.doubtful_primes)
            groups["symmetry"] = _rescaled(fits)
            sums = sums[..., -self.num_scales :]
        else:
            sums = smoothed_sums(traces, self.num_scales, self.doubtful_primes)
        return groups | {"smoothed sums": sums.reshape(len(traces), -1)}

    @functools.cached_property
    def columns(self) -> dict[str, slice]:
        """Where each group lies in a row."""
        one_curve = self._for_device(np.zeros((1, self.num_primes), np.int16))
        shapes = jax.eval_shape(lambda x: collections.OrderedDict(self.groups(x)), one_curve)
        edges = itertools.accumulate((shape.shape[1] for shape in shapes.values()), initial=0)
        return dict(zip(shapes, itertools.starmap(slice, itertools.pairwise(edges)), strict=True))

    @property
    def encoder(self) -> Encoder:
        return Encoder(self.encode, self.model_inputs, self.columns, (repr(self), _CODE))

    def encode(self, traces: np.ndarray) -> np.ndarray:
        """Traces (curves, primes) as rows of float32."""
        return in_calls_of(_ROWS_PER_CALL, self._rows, traces, self._for_device)

    def model_inputs(self, rows: jax.Array) -> tuple[jax.Array, jax.Array]:
        """Rows as ``CompactNet`` takes them."""
        sums = self.columns["smoothed sums"]
        return rows[:, : sums.start], rows[:, sums].reshape(len(rows), -1, self.num_scales)

    def _for_device(self, traces: np.ndarray) -> DeviceTraces:
        return DeviceTraces.of(traces, self.kind, self.moduli)

    @functools.partial(jax.jit, static_argnums=0)
    def _rows(self, traces: DeviceTraces) -> jax.Array:
        return jnp.concatenate(list(self.groups(traces).values()), axis=1)


def _rescaled(fits: jax.Array) -> jax.Array:
    """Both signs' fits in one row, with the differences among small values drawn out."""
    misfits, centres, coefficients = jnp.split(fits, [1, 2], axis=2)
    parts = jnp.log10(misfits) - 1, centres / 2 - 1, jnp.arcsinh(coefficients / _SMALL_COEFFICIENT)
    return jnp.concatenate(parts, axis=2).reshape(len(fits), -1)
