"""Classifiers with no network, for the audit. Each is fitted on the training split alone."""

from collections.abc import Callable

import jax
import jax.numpy as jnp
import numpy as np
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.metrics import precision_recall_curve

from arithjax.curves.congruences import residue_shares
from arithjax.experiments.leakage import look_up
from arithjax.lfunctions.converse.identify import identify_traces
from arithjax.lfunctions.kind import ELLIPTIC
from arithjax.primes import first_primes
from arithjax.training.task import Examples

# From the training split, the test rows and a seed, to a logit for each test row.
Baseline = Callable[[Examples, np.ndarray, int], np.ndarray]

_TREE_MODULI = (2, 3, 4, 5, 7)
_TREE_TRACES = 25
_ROWS_PER_CALL = 4096


def lookup_table(train: Examples, rows: np.ndarray, seed: int) -> np.ndarray:
    """A curve is whatever equals a training curve."""
    return look_up(train.rows[train.labels == 1], rows)


def lookup_of_sizes(train: Examples, rows: np.ndarray, seed: int) -> np.ndarray:
    """The same on |a_p| at the larger half of the primes, which a small twist leaves alone."""
    half = rows.shape[1] // 2
    return look_up(abs(train.rows[train.labels == 1, half:]), abs(rows[:, half:]))


def even_share(train: Examples, rows: np.ndarray, seed: int) -> np.ndarray:
    """A curve is whatever has a number of even traces that was common among training curves."""
    train_counts, counts = ((traces % 2 == 0).sum(1) for traces in (train.rows, rows))
    size = rows.shape[1] + 1
    curves, total = (np.bincount(train_counts, w, size) for w in (train.labels, None))
    chances = (curves + 0.5) / (total + 1)
    return chances[counts] - np.nextafter(_best_threshold(train.labels, chances[train_counts]), 0)


def boosted_trees(train: Examples, rows: np.ndarray, seed: int) -> np.ndarray:
    """Trees on residue shares, Mestre–Nagao sums and the first traces."""
    trees = HistGradientBoostingClassifier(class_weight={0: 1, 1: 3}, random_state=seed)
    trees.fit(np.asarray(_tree_features(train.rows)), train.labels)
    return trees.decision_function(np.asarray(_tree_features(rows)))


def converse_theorem(train: Examples, rows: np.ndarray, seed: int) -> np.ndarray:
    """A curve is whatever satisfies a functional equation. Nothing is fitted, or looked up."""
    is_inside = (abs(rows) <= ELLIPTIC.bounds(rows.shape[1])).all(1)
    logits = np.full(len(rows), -1.0)
    results = identify_traces(rows[is_inside], labels=False)
    logits[is_inside] = [1 if result.verdict == "modular" else -1 for result in results]
    return logits


BASELINES: dict[str, Baseline] = {
    baseline.__name__: baseline
    for baseline in (lookup_table, lookup_of_sizes, even_share, boosted_trees, converse_theorem)
}


def _best_threshold(labels: np.ndarray, values: np.ndarray) -> float:
    precision, recall, thresholds = precision_recall_curve(labels, values)
    f1 = precision * recall / np.maximum(precision + recall, 1e-12)
    return thresholds[f1[:-1].argmax()]


@jax.jit
def _tree_features(traces: jax.Array) -> jax.Array:
    primes = first_primes(traces.shape[1])
    ends = [len(primes) // 4, len(primes) // 2, len(primes) - 1]
    weights = (2 * np.log(primes) / np.sqrt(primes)).astype(np.float32)

    def features(row: jax.Array) -> jax.Array:
        shares = [residue_shares(row[None], modulus)[0] for modulus in _TREE_MODULI]
        mestre_nagao = jnp.cumsum(ELLIPTIC.normalise(row) * weights)[
            np.array(ends)
        ]  # Σ a_p·log(p)/p
        return jnp.concatenate([*shares, mestre_nagao, row[:_TREE_TRACES].astype(jnp.float32)])

    return jax.lax.map(features, traces, batch_size=_ROWS_PER_CALL)
