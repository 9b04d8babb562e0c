"""Networks that give a probability to each rank, and the two that they are compared with."""

import flax.linen as nn
import jax
import jax.numpy as jnp
import numpy as np

from arithjax.models.compact import ResidualMLP

NUM_RANKS = 32
_RANKS_WITH_OWN_LOGITS = 6
_IMPOSSIBLE = -1e4


def with_parity(logits: jax.Array | np.ndarray, root_numbers: jax.Array | np.ndarray) -> jax.Array:
    """Rules out each rank with (−1)^rank ≠ the root number, unless that is 0 for unknown."""
    signs = 1 - 2 * (jnp.arange(logits.shape[1]) % 2)
    return jnp.where(signs[None] * root_numbers[:, None] < 0, _IMPOSSIBLE, logits)


class RankNet(nn.Module):
    """Logits of the ranks, from ``encoders.rank_features``.

    The first feature is the root number, the second a guess at the rank, and the last is 1 where
    the rank is known to be positive.

    The logits are a parabola in the rank, whose top moves in proportion to that guess. So ranks
    that are rare in training, or absent, keep their order. The common ones also have free logits.
    """

    width: int
    depth: int

    @nn.compact
    def __call__(self, features: jax.Array, *, train: bool) -> jax.Array:
        root_numbers, guess = features[:, 0], 4 * features[:, 1:2]
        x = nn.LayerNorm()(ResidualMLP(self.width, self.depth, name="body")(features))
        parabola = nn.Dense(3, kernel_init=nn.initializers.zeros, name="parabola")(x)
        log_gain, offset, log_sharpness = jnp.split(parabola, 3, axis=1)
        top = jnp.exp(log_gain / 4) * guess + offset
        logits = -jnp.exp(log_sharpness / 2) * (jnp.arange(NUM_RANKS)[None] - top) ** 2 / 2
        own = nn.Dense(_RANKS_WITH_OWN_LOGITS, name="common_ranks")(x)
        logits = logits.at[:, :_RANKS_WITH_OWN_LOGITS].add(own)
        return with_parity(logits.at[:, 0].add(_IMPOSSIBLE * features[:, -1]), root_numbers)
