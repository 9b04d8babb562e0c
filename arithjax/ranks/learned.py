"""The probability of each rank, from a small network that ships with the package."""

import functools
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import jax
import numpy as np
from flax import serialization
from flax.errors import FlaxError
from scipy.special import softmax

from arithjax.encoders.batches import in_calls_of
from arithjax.encoders.rank_features import Known, rank_features, with_points
from arithjax.errors import InputError
from arithjax.jax_settings import standard_jax
from arithjax.models.rank_net import NUM_RANKS, RankNet
from arithjax.ranks.limits import HIGHEST_RANK, LEAST_PRIMES, SURE
from arithjax.training.task import Variables

SHIPPED_MODEL = Path(__file__).with_name("learned.msgpack")
_MOST_ROWS_PER_CALL = 4096

Search = Callable[[np.ndarray], np.ndarray]  # From some rows to their ``small_points``.


class Guesses(NamedTuple):
    """Arrays with an entry for each curve.

    Attributes:
        ranks: the likeliest rank, where ``HIGHEST_RANK`` + 1 stands for all the higher ones.
        probabilities: of that answer.
        mean_ranks: the mean of the rank under the probabilities.
    """

    ranks: np.ndarray
    probabilities: np.ndarray
    mean_ranks: np.ndarray


@functools.cache
def shipped_variables() -> Variables:
    return serialization.msgpack_restore(SHIPPED_MODEL.read_bytes())


@standard_jax()
def read_variables(path: Path) -> Variables:
    try:
        variables = serialization.msgpack_restore(path.read_bytes())
        features = rank_features(Known.of(np.zeros((1, LEAST_PRIMES), np.int32)))
        jax.eval_shape(_logits, variables, with_points(features))
    except (OSError, ValueError, KeyError, TypeError, FlaxError) as error:
        raise InputError(
            f"{path} is not the model file of a run of configs/learned_rank.py: {error}"
        ) from None
    return variables


@standard_jax()
def rank_logits(variables: Variables, known: Known, search: Search | None = None) -> np.ndarray:
    """As (curves, ``NUM_RANKS``). Where the traces leave doubt, any search for points is made."""
    size = min(_MOST_ROWS_PER_CALL, 1 << (len(known.traces) - 1).bit_length())
    apply, features = functools.partial(_logits, variables), rank_features(known)
    logits = in_calls_of(size, apply, with_points(features))
    if search:
        rows = np.flatnonzero(guesses(logits).probabilities < SURE)
        logits[rows] = in_calls_of(size, apply, with_points(features[rows], search(rows)))
    return logits


def within_bounds(logits: np.ndarray, lower: np.ndarray, upper: np.ndarray) -> np.ndarray:
    """Without the ranks that a descent rules out. A negative bound says nothing."""
    ranks = np.arange(NUM_RANKS)
    is_out = (ranks < lower[:, None]) | ((ranks > upper[:, None]) & (upper[:, None] >= 0))
    return np.where(is_out, -np.inf, logits)


def guesses(logits: np.ndarray) -> Guesses:
    probabilities = softmax(logits.astype(float), axis=1)
    classes = np.add.reduceat(probabilities, np.arange(HIGHEST_RANK + 2), axis=1)
    return Guesses(classes.argmax(1), classes.max(1), probabilities @ np.arange(NUM_RANKS))


@jax.jit
def _logits(variables: Variables, features: jax.Array) -> jax.Array:
    body = variables["params"]["body"]
    width, depth = body["Dense_0"]["bias"].size, sum("LayerNorm" in name for name in body)
    with jax.default_matmul_precision("highest"):
        return RankNet(width, depth).apply(variables, features, train=False)  # type: ignore[return-value]
