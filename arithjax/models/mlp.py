"""Networks from a form's coefficients to its weight: the paper's two, and ours."""

import functools
from collections.abc import Callable

import flax.linen as nn
import jax
import jax.numpy as jnp
from jax.typing import DTypeLike

Layers = tuple[tuple[int, str], ...]

# Equations 31 and 32, as each hidden layer's width and activation.
NET1: Layers = (
    (256, "relu"),
    (128, "sigmoid"),
    (64, "relu"),
    (32, "relu"),
    (8, "relu"),
    (4, "relu"),
)
NET2: Layers = (
    *((256, "relu"), (256, "gelu"), (128, "relu"), (128, "gelu")),
    *((64, "relu"), (32, "gelu"), (8, "relu"), (4, "relu")),
)
_ACTIVATIONS: dict[str, Callable[[jax.Array], jax.Array]] = {
    "relu": nn.relu,
    "sigmoid": nn.sigmoid,
    "gelu": functools.partial(nn.gelu, approximate=False),
}


class PaperMLP(nn.Module):
    """(batch, coefficients) to (batch, 1).

    The paper names no initialisation. Ours is Kaiming's with the output at 0, since from a large
    wrong output the first steps can switch off all four last units for good.
    """

    layers: Layers
    dtype: DTypeLike = jnp.float32

    @nn.compact
    def __call__(self, x: jax.Array, *, train: bool) -> jax.Array:
        dense = functools.partial(nn.Dense, kernel_init=nn.initializers.he_normal())
        for width, activation in self.layers:
            x = _ACTIVATIONS[activation](dense(width, dtype=self.dtype)(x))
        return dense(1, kernel_init=nn.initializers.zeros)(x)


class WeightNet(nn.Module):
    """Residual GELU blocks that give a and b, for a weight of (μ + σ·a)·exp(b).

    The last two inputs are μ and σ, the mean and the spread of the training weights. The factor
    suits weights that are linear in log |c|, and the exponential those that are a ratio of
    coefficients.
    """

    width: int = 64
    depth: int = 4
    dtype: DTypeLike = jnp.float32

    @nn.compact
    def __call__(self, inputs: jax.Array, *, train: bool) -> jax.Array:
        features, centre, spread = inputs[:, :-2], inputs[:, -2:-1], inputs[:, -1:]
        dense = functools.partial(nn.Dense, self.width, dtype=self.dtype)
        gentle = nn.initializers.variance_scaling(0.25, "fan_in", "normal")
        x = dense(kernel_init=nn.initializers.normal(0.6))(features)
        for _ in range(self.depth):
            x = x + dense(kernel_init=gentle)(nn.gelu(dense()(x)))
        a, b = jnp.split(nn.Dense(2, kernel_init=nn.initializers.zeros)(x), 2, axis=1)
        return (centre + spread * a) * jnp.exp(b)


class Rescaled(nn.Module):
    """Any network in ``WeightNet``'s place. Its output a gives the weight μ + σ·a."""

    network: nn.Module

    def __call__(self, inputs: jax.Array, *, train: bool) -> jax.Array:
        features, centre, spread = inputs[:, :-2], inputs[:, -2:-1], inputs[:, -1:]
        return centre + spread * self.network(features, train=train)
