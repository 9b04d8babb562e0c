"""Dropout whose mask does not depend on how a batch is spread over devices."""

import flax.linen as nn
import jax
import jax.numpy as jnp
from jax import lax


class GlobalDropout(nn.Module):
    """Draws one mask for the whole batch, from the first device's key, and applies its share."""

    rate: float
    axis_name: str | None = None

    @nn.compact
    def __call__(self, x: jax.Array, *, train: bool) -> jax.Array:
        if not train or self.rate == 0:
            return x
        key, devices, start = self.make_rng("dropout"), 1, jnp.int32(0)
        if self.axis_name is not None:
            key = jax.random.wrap_key_data(
                lax.all_gather(jax.random.key_data(key), self.axis_name)[0]
            )
            devices, start = lax.axis_size(self.axis_name), lax.axis_index(self.axis_name) * len(x)
        keep = jax.random.uniform(key, (devices * len(x), *x.shape[1:]), "float32") >= self.rate
        return jnp.where(lax.dynamic_slice_in_dim(keep, start, len(x)), x / (1 - self.rate), 0)
