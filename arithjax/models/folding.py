"""The first block on an affine field, whose activation before pooling is never stored.

The patch at row i and column j is Σₜ u[t, i]·Q[t, i, j], with u = (z[i−1], z[i], z[i+1], 1) and a
constant Q. So the convolution with W is Σₜ u[t, i]·T[t, i, j], where the table T = Q·W serves the
whole batch, and the batch's moments follow from those of u.
"""

import functools
import math

import jax
import jax.numpy as jnp
import numpy as np
from jax.typing import DTypeLike
from numpy.lib.stride_tricks import sliding_window_view

from arithjax.models.affine_field import AffineField
from arithjax.models.pooled_sums import pooled_sums
from arithjax.models.pooling import corners

_einsum = functools.partial(jnp.einsum, precision="highest")


def folded_moments(field: AffineField, kernel: jax.Array) -> tuple[jax.Array, jax.Array]:
    """Each channel's mean and mean square over the convolution, before it is computed."""
    weights = kernel.reshape(-1, kernel.shape[-1])
    u = jnp.stack([*_neighbours(field.z), jnp.ones_like(field.z)])
    q = _patch_terms(field).reshape(len(u), field.shape[1], -1, len(weights)).astype(np.float64)
    count = math.prod(field.shape[:-1])
    q_sums, q_grams = (x.astype(np.float32) / count for x in (q.sum(2), q[:, None].mT @ q[None]))
    patch_mean = _einsum("ti,tik->k", u.sum(1), q_sums)
    patch_gram = _einsum("sti,stikl->kl", (u[:, None] * u[None]).sum(2), q_grams)
    mean = _einsum("k,kf->f", patch_mean, weights)
    return mean, (weights * _einsum("kl,lf->kf", patch_gram, weights)).sum(0)


def folded_block(
    field: AffineField, kernel: jax.Array, bias: jax.Array, dtype: DTypeLike
) -> jax.Array:
    """Convolution, ReLU and max pooling, as (batch, *pooled space, features)."""
    q = np.stack(corners(_patch_terms(field)))
    num_corners, num_terms, rows, *columns, _ = q.shape
    bias_tap = np.zeros_like(q[..., :1])
    bias_tap[:, -1] = 1  # The bias is one more tap, which only the term u = 1 has.
    weights = jnp.vstack([kernel.reshape(-1, len(bias)), bias])
    tables = _product(np.concatenate([q, bias_tap], -1).reshape(-1, len(weights)), weights)
    before, own, after = _neighbours(field.z)
    upper, lower = slice(0, 2 * rows, 2), slice(1, 2 * rows, 2)
    near = [before[:, upper], own[:, upper], own[:, lower], after[:, lower]]
    pooled = pooled_sums(near, tables.reshape(num_corners, num_terms, rows, -1), dtype)
    return pooled.reshape(len(field.z), rows, *columns, len(bias))


def _product(constant: np.ndarray, weights: jax.Array) -> jax.Array:
    """JAX's own rule for this product's gradient would transpose the large factor at each step."""
    times = functools.partial(jnp.matmul, precision="highest")
    product = jax.custom_gradient(lambda w: (times(constant, w), lambda g: times(constant.T, g)))
    return product(weights)


def _neighbours(z: jax.Array) -> list[jax.Array]:
    """z[i−1], z[i] and z[i+1], each as (batch, rows)."""
    padded = jnp.pad(z, [(0, 0), (1, 1)])
    return [padded[:, :-2], z, padded[:, 2:]]


def _patch_terms(field: AffineField) -> np.ndarray:
    """Q, as (4, *space, taps), with the taps in the kernel's order."""
    rank = field.slopes.ndim - 1

    def patches(x: np.ndarray) -> np.ndarray:
        padded = np.pad(x, [*[(1, 1)] * rank, (0, 0)])
        windows = sliding_window_view(padded, (3,) * rank, tuple(range(rank)))
        return np.moveaxis(windows, rank, -1).reshape(*x.shape[:-1], -1)

    slopes, offsets = patches(field.slopes), patches(field.offsets)
    row_of_tap = np.repeat(np.arange(3), slopes.shape[-1] // 3)
    return np.stack([*(np.where(row_of_tap == t, slopes, 0) for t in range(3)), offsets])
