"""The two kinds of network that Kazalicki and Vlah compare, at a size that two cores can train."""

import flax.linen as nn
import jax
import jax.numpy as jnp

from arithjax.models.compact import ResidualMLP
from arithjax.models.rank_net import NUM_RANKS

_STRIDE = 4
_MOST_POSITIONS = 32
_CHANNELS = (24, 48, 64, 64, 64, 64)


class SumsNet(nn.Module):
    """Logits of the ranks, from Mestre–Nagao sums and the conductor."""

    width: int
    depth: int

    @nn.compact
    def __call__(self, sums: jax.Array, *, train: bool) -> jax.Array:
        return nn.Dense(NUM_RANKS)(nn.LayerNorm()(ResidualMLP(self.width, self.depth)(sums)))


class TraceConvNet(nn.Module):
    """Logits of the ranks, from channels along the primes, by strided convolutions.

    The head sees every position that is left, so it can weigh small and large primes apart.
    """

    width: int
    depth: int

    @nn.compact
    def __call__(self, x: jax.Array, *, train: bool) -> jax.Array:
        for channels in _CHANNELS:
            if x.shape[1] > _MOST_POSITIONS:
                x = nn.gelu(nn.Dense(channels)(_windows(x)))
        return SumsNet(self.width, self.depth)(x.reshape(len(x), -1), train=train)


def _windows(x: jax.Array) -> jax.Array:
    """Windows of two strides. A dense layer on them is a convolution, and quicker on a CPU."""
    padded = jnp.pad(x, [(0, 0), (0, _STRIDE + -x.shape[1] % _STRIDE), (0, 0)])
    steps = padded.reshape(len(x), -1, _STRIDE * x.shape[2])
    return jnp.concatenate([steps[:, :-1], steps[:, 1:]], axis=2)
