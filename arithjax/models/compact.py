"""A small network over arithmetic features of the traces."""

import flax.linen as nn
import jax
import jax.numpy as jnp
from jax.typing import DTypeLike


class ResidualMLP(nn.Module):
    """A projection to ``width``, then pre-normalised residual GELU blocks."""

    width: int
    depth: int
    dtype: DTypeLike = jnp.float32

    @nn.compact
    def __call__(self, x: jax.Array) -> jax.Array:
        x = nn.Dense(self.width, dtype=self.dtype)(x)
        for _ in range(self.depth):
            hidden = nn.Dense(self.width, dtype=self.dtype)(nn.LayerNorm(dtype=self.dtype)(x))
            x = x + nn.Dense(self.width, dtype=self.dtype)(nn.gelu(hidden))
        return x


class CompactNet(nn.Module):
    """Logits from summaries (batch, features) and sums (batch, hypotheses, scales).

    The sums come once for each hypothesis about the bad primes. One encoder reads each, and also
    scores it, since only the right one shows the symmetry of the functional equation. The head
    sees the summaries and the encodings, weighted by the softmax of those scores.
    """

    outputs: int = 1
    width: int = 128
    depth: int = 2
    dtype: DTypeLike = jnp.float32

    @nn.compact
    def __call__(self, inputs: tuple[jax.Array, jax.Array], *, train: bool) -> jax.Array:
        summaries, sums = inputs
        slopes = jnp.diff(sums, axis=-1) * (sums.shape[-1] / 8)
        encoder = ResidualMLP(self.width, self.depth, self.dtype, name="encoder")
        encodings = encoder(jnp.concatenate([sums, slopes], axis=-1))
        weights = nn.softmax(nn.Dense(1, name="plausibility")(encodings), axis=1)
        x = jnp.concatenate([(weights * encodings).sum(1), summaries], axis=-1)
        x = ResidualMLP(self.width, 1, self.dtype, name="head")(x)
        return nn.Dense(self.outputs, name="logits")(nn.LayerNorm()(x))
