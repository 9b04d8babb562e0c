"""Rules that tell curves from fakes with no network. Each is fitted on the training split alone."""

import math

import jax
import numpy as np

from arithjax.curves.congruences import least_discriminant
from arithjax.encoders.batches import in_calls_of
from arithjax.lfunctions.converse.identify import bare_verdicts
from arithjax.lfunctions.kind import Kind, in_fixed_width
from arithjax.lfunctions.trace_laws import log_likelihood_ratio
from arithjax.runs.settings import Settings
from arithjax.training.task import Examples

_ROWS_PER_CALL = 256


def lookup_table(train: Examples, rows: np.ndarray) -> np.ndarray:
    """A curve is whatever equals a training curve. Each rule gives a logit for each row."""
    known = {row.tobytes() for row in in_fixed_width(train.rows[train.labels == 1])}
    return np.array([1.0 if row.tobytes() in known else -1.0 for row in in_fixed_width(rows)])


def lookup_of_sizes(train: Examples, rows: np.ndarray) -> np.ndarray:
    """The same on |a_p| at the larger half of the primes, which a small twist leaves alone."""
    half = rows.shape[1] // 2
    return lookup_table(Examples(abs(train.rows[:, half:]), train.labels), abs(rows[:, half:]))


def even_share(train: Examples, rows: np.ndarray) -> np.ndarray:
    """A curve is whatever has a number of even traces that was common among training curves."""
    train_counts, counts = ((traces % 2 == 0).sum(1) for traces in (train.rows, rows))
    size = rows.shape[1] + 1
    curves, total = (np.bincount(train_counts, w, size) for w in (train.labels, None))
    chances = (curves + 0.5) / (total + 1)
    return chances[counts] - np.nextafter(_best_threshold(train.labels, chances[train_counts]), 0)


def converse_theorem(rows: np.ndarray, kind: Kind) -> np.ndarray:
    """A curve is whatever satisfies a functional equation. Nothing is fitted, or looked up."""
    is_inside = (abs(rows) <= kind.bounds(rows.shape[1])).all(1)
    logits = np.full(len(rows), -1.0)
    results = bare_verdicts(rows[is_inside], weight=kind.weight)
    logits[is_inside] = [1 if result.verdict == "modular" else -1 for result in results]
    return logits


def rule_logits(train: Examples, rows: np.ndarray, kind: Kind) -> dict[str, np.ndarray]:
    """Those of every rule above, by its name."""
    fitted = {f.__name__: f(train, rows) for f in (lookup_table, lookup_of_sizes, even_share)}
    return fitted | {"converse_theorem": converse_theorem(rows, kind)}


def features_alone(settings: Settings, rows: np.ndarray) -> dict[str, np.ndarray]:
    """The logits of the compact model's hand-built features, each used with nothing fitted."""
    logits = {}
    if bound := settings.max_discriminant:
        search = jax.jit(lambda traces: least_discriminant(traces, bound)[0])
        logits["discriminant"] = np.where(in_calls_of(_ROWS_PER_CALL, search, rows) > 0, 1.0, -1.0)
    if settings.trace_laws:
        ratios = in_calls_of(_ROWS_PER_CALL, log_likelihood_ratio, rows)
        logits["likelihood_ratio"] = ratios - math.log(settings.fakes_per_curve)  # Bayes' rule.
    return logits


def _best_threshold(labels: np.ndarray, values: np.ndarray) -> float:
    from sklearn.metrics import precision_recall_curve  # Slow to import.

    precision, recall, thresholds = precision_recall_curve(labels, values)
    f1 = precision * recall / np.maximum(precision + recall, 1e-12)
    return thresholds[f1[:-1].argmax()]
