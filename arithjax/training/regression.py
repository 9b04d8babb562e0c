"""Losses for one real output."""

import dataclasses
from typing import Any

import jax
import jax.numpy as jnp


@dataclasses.dataclass(frozen=True)
class SquaredError:
    """(y − ŷ)². The loss is the only figure that follows training."""

    def losses(self, outputs: jax.Array, labels: jax.Array) -> jax.Array:
        return (outputs[:, 0] - labels) ** 2

    def tally(self, outputs: jax.Array, labels: jax.Array) -> jax.Array:
        return jnp.int32(len(labels))

    def metrics(self, tally: Any) -> dict[str, float]:
        return {}


class RelativeError(SquaredError):
    """|asinh y − asinh ŷ|: the relative error for large |y|, and the absolute one near 0."""

    def losses(self, outputs: jax.Array, labels: jax.Array) -> jax.Array:
        return abs(jnp.arcsinh(outputs[:, 0]) - jnp.arcsinh(labels))
