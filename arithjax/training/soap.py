"""SOAP (Vyas et al., 2024): Adam in the eigenbasis of each weight matrix's gradient covariances.

On small regression problems it reaches a far lower loss than Adam does in the same time.
"""

from typing import Any, NamedTuple

import jax
import jax.numpy as jnp
import optax
from jax import lax


class _Moments(NamedTuple):
    """One parameter's running means. A vector has no ``covariances`` or ``bases``."""

    mean: jax.Array
    square: jax.Array  # In the rotated basis.
    covariances: tuple[jax.Array, ...]  # GGᵀ and GᵀG
    bases: tuple[jax.Array, ...]


def scale_by_soap(
    b1: float = 0.95, b2: float = 0.99, refresh_steps: int = 50, eps: float = 1e-12
) -> optax.GradientTransformation:
    """The bases are the covariances' eigenvectors, found afresh every ``refresh_steps``."""

    def init(params: Any) -> Any:
        def moments(x: jax.Array) -> _Moments:
            bases = tuple(jnp.eye(size, dtype=x.dtype) for size in x.shape if x.ndim == 2)
            return _Moments(0 * x, 0 * x, tuple(0 * basis for basis in bases), bases)

        return jnp.int32(0), [moments(x) for x in jax.tree.leaves(params)]

    def advance(g: jax.Array, old: _Moments, count: jax.Array) -> tuple[jax.Array, _Moments]:
        mean = b1 * old.mean + (1 - b1) * g
        square = b2 * old.square + (1 - b2) * _rotate(g, old.bases) ** 2
        step = _rotate(mean, old.bases) / (jnp.sqrt(square / (1 - b2**count)) + eps)
        products = (g @ g.T, g.T @ g) if old.bases else ()
        covariances: Any = optax.incremental_update(products, old.covariances, 1 - b2)
        update = _rotate(step, tuple(basis.T for basis in old.bases))
        return update, _Moments(mean, square, covariances, old.bases)

    def update(grads: Any, state: Any, params: Any = None) -> tuple[Any, Any]:
        (leaves, structure), count = jax.tree.flatten(grads), state[0] + 1
        updates, moments = zip(
            *(advance(g, old, count) for g, old in zip(leaves, state[1], strict=True)), strict=True
        )
        is_due = count % refresh_steps == 1
        refreshed = lax.cond(is_due, lambda m: list(map(_refresh, m)), list, moments)
        return jax.tree.unflatten(structure, updates), (count, refreshed)

    return optax.GradientTransformation(init, update)


def _rotate(x: jax.Array, bases: tuple[jax.Array, ...]) -> jax.Array:
    return bases[0].T @ x @ bases[1] if bases else x


def _refresh(old: _Moments) -> _Moments:
    bases = tuple(jnp.linalg.eigh(covariance)[1] for covariance in old.covariances)
    # Variances carry over to the new basis by the squares of the change of basis.
    changes = tuple((before.T @ after) ** 2 for before, after in zip(old.bases, bases, strict=True))
    return old._replace(square=_rotate(old.square, changes), bases=bases)
