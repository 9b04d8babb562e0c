"""How far saliency maps agree, on the primes and characters that they share."""

import itertools
from collections.abc import Mapping
from typing import Any

import numpy as np

from arithjax.reports.page import Table

_MEASURES = ("pixels", "by_prime", "by_character", "interaction")

EXPLANATION = (
    "Pearson correlations of the mean of R and B, on the primes and characters that both maps "
    "have. The interaction is what remains of each pixel after subtracting its row's and its "
    "column's means."
)


def pairwise_agreement(maps: Mapping[str, np.ndarray]) -> list[dict[str, Any]]:
    """Correlations for each pair of maps (primes, [characters,] channels) of the same kind."""
    return [
        {"first": first, "second": second} | _correlations(a.mean(-1), b.mean(-1))
        for (first, a), (second, b) in itertools.combinations(maps.items(), 2)
        if a.ndim == b.ndim
    ]


def agreement_table(agreement: list[dict[str, Any]]) -> Table:
    measures = [measure for measure in _MEASURES if any(measure in pair for pair in agreement)]
    rows = [
        [pair["first"], pair["second"], *(_number(pair.get(measure)) for measure in measures)]
        for pair in agreement
    ]
    return Table(["first", "second", *(measure.replace("_", " ") for measure in measures)], rows)


def _number(value: float | None) -> str:
    return "–" if value is None else f"{value:.3f}"


def _correlations(a: np.ndarray, b: np.ndarray) -> dict[str, float | None]:
    shared = tuple(slice(size) for size in np.minimum(a.shape, b.shape))
    first, second = _views(a[shared]), _views(b[shared])
    return {measure: _correlation(first[measure], second[measure]) for measure in first}


def _views(values: np.ndarray) -> dict[str, np.ndarray]:
    if values.ndim == 1:
        return {"by_prime": values}
    by_prime, by_character = values.mean(1, keepdims=True), values.mean(0, keepdims=True)
    views = (values, by_prime, by_character, values - by_prime - by_character)
    return dict(zip(_MEASURES, views, strict=True))


def _correlation(a: np.ndarray, b: np.ndarray) -> float | None:
    return float(np.corrcoef(a.ravel(), b.ravel())[0, 1]) if np.ptp(a) and np.ptp(b) else None
