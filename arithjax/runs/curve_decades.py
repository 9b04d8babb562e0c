"""What a model answers in each decade of conductors, and how far its confidence holds there."""

from collections.abc import Iterator, Mapping

import numpy as np
from scipy.special import softmax

from arithjax.data.table import Table
from arithjax.runs.curve_scope import UNKNOWN
from arithjax.runs.results import ClassDecade, Verdicts

SURE = 0.99  # An answer with at least this probability counts as sure.


def class_decades(
    test: Table, labels: np.ndarray, outputs: Mapping[str, np.ndarray]
) -> dict[str, ClassDecade]:
    """``outputs`` has the logits of the "model" and of each baseline."""
    is_right = {name: logits.argmax(1) == labels for name, logits in outputs.items()}
    claims = softmax(outputs["model"], 1).max(1)
    return {
        span: ClassDecade(
            curves=len(rows),
            accuracy={name: float(right[rows].mean()) for name, right in is_right.items()},
            mean_probability=float(claims[rows].mean()),
            sure_answers=int((claims[rows] >= SURE).sum()),
            sure_errors=int(((claims >= SURE) & ~is_right["model"])[rows].sum()),
        )
        for span, rows in _decades(test)
    }


def verdict_counts(test: Table, verdicts: np.ndarray) -> dict[str, Verdicts]:
    """For the curves of each decade, for all "curves", and for the "fakes" that follow them."""
    parts = {span: verdicts[rows] for span, rows in _decades(test)}
    parts |= {"curves": verdicts[: len(test)], "fakes": verdicts[len(test) :]}
    return {
        name: {verdict: int((found == verdict).sum()) for verdict in ("curve", UNKNOWN, "fake")}
        for name, found in parts.items()
    }


def known_conductors(table: Table) -> tuple[np.ndarray, np.ndarray]:
    """The rows whose conductors are known, and those as floats."""
    if not table.has("conductor") or table["conductor"].dtype == object:
        return np.zeros(0, int), np.zeros(0)
    rows = np.flatnonzero(table["conductor"] > 0)
    return rows, table["conductor"][rows].astype(float)


def _decades(table: Table) -> Iterator[tuple[str, np.ndarray]]:
    """Each has a name such as "100-999"."""
    rows, conductors = known_conductors(table)
    exponents = np.floor(np.log10(np.maximum(conductors, 1))).astype(int)
    for exponent in np.unique(exponents).tolist():
        yield f"{10**exponent}-{10 ** (exponent + 1) - 1}", rows[exponents == exponent]
