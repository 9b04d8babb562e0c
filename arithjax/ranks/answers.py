"""``rank``: for each curve the surest answer that fits the time, or none."""

import logging
import math
import numbers
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import numpy as np

from arithjax.curves.descent import UNFINISHED
from arithjax.curves.invariants import are_easy_to_factor, conductors_and_root_numbers
from arithjax.curves.traces import traces_in_batches
from arithjax.errors import InputError, check_count
from arithjax.ranks import limits
from arithjax.ranks.findings import UNKNOWN, Findings
from arithjax.ranks.inputs import Subjects, subjects_of
from arithjax.training.progress import progress_bar

logger = logging.getLogger("arithjax")

COLUMNS = (
    *("label", "conductor", "root_number", "rank", "probability", "method", "score"),
    *("lower_bound", "upper_bound"),
)
Answers = dict[str, list[Any]]

_CURVES_PER_BATCH = 50_000


def rank(
    curves: Any,
    method: str = "auto",
    num_primes: int | None = None,
    *,
    seconds: float = limits.USUAL_SECONDS,
    conductors: Any = None,
    root_numbers: Any = None,
    model: str | Path | None = None,
) -> Answers:
    """The columns that ``arithjax rank`` prints, as lists with None for an empty cell.

    Args:
        curves: a path, label or equation, a list of labels or of coefficients, or rows of traces.
        method: "analytic", "descent", "learned", or "auto" for the surest that fits the time.
        num_primes: how many traces the learned model sees. It is 1,229 for equations, and else
            all that are given, up to 9,592.
        seconds: the processor time for each step on each curve.
        conductors: for rows of traces, if known. So are ``root_numbers``. None or 0 is unknown.
        model: the model file of a run of configs/learned_rank.py, in place of the shipped one.

    >>> answers = rank([[0, -1, 1, 0, 0], [0, 0, 1, -7, 6]])
    >>> answers["conductor"], answers["rank"], answers["method"]
    ([11, 5077], [0, 3], ['analytic', 'analytic'])
    """
    subjects = subjects_of(curves, conductors, root_numbers)
    rows = list(answer_rows(subjects, method, num_primes, seconds, model))
    return {name: [row[i] for row in rows] for i, name in enumerate(COLUMNS)}


def answer_rows(
    subjects: Subjects, method: str, num_primes: int | None, seconds: float, model: Any
) -> Iterator[tuple[Any, ...]]:
    """The cells of ``COLUMNS`` for each curve. They are found a batch at a time, as needed."""
    found = subjects.file
    num_primes = _checked(subjects, method, num_primes, seconds)
    variables = _read_model(model) if model else None

    def rows() -> Iterator[tuple[Any, ...]]:
        with progress_bar("ranks", len(found.labels), transient=True) as bar:
            for start in range(0, len(found.labels), _CURVES_PER_BATCH):
                part = slice(start, start + _CURVES_PER_BATCH)
                if found.holds_curves:
                    findings = _of_curves(
                        found.values[part], method, num_primes, seconds, variables
                    )
                else:
                    findings = _of_traces(subjects, part, method, num_primes, variables)
                bar.update(len(findings.ranks))
                yield from _cells(found.labels[part], findings)

    return found.with_singular(rows(), lambda label: (label, None, None, "singular", *[None] * 5))


def _checked(subjects: Subjects, method: str, num_primes: int | None, seconds: float) -> int:
    """The number of primes, once the options are seen to suit the input."""
    if method not in limits.METHODS:
        raise InputError(f"The method must be one of {', '.join(limits.METHODS)}, not {method!r}.")
    if not (isinstance(seconds, numbers.Real) and float(seconds) >= 0):
        raise InputError(f"seconds must be a number from 0 up, not {seconds!r}.")
    most, usual = limits.MOST_PRIMES, limits.USUAL_PRIMES
    if not subjects.file.holds_curves:
        if method == "descent":
            raise InputError("A descent needs equations. For traces, choose another method.")
        most = usual = min(subjects.file.values.shape[1], most)
        if most < limits.LEAST_PRIMES:
            raise InputError(
                f"A row has {most} traces, and the rank needs at least {limits.LEAST_PRIMES}. Give "
                "more, or the curves' equations."
            )
    num_primes = usual if num_primes is None else num_primes
    check_count("num_primes", num_primes, limits.LEAST_PRIMES, most)
    return num_primes


def _of_curves(
    models: np.ndarray, method: str, num_primes: int, seconds: float, variables: Mapping | None
) -> Findings:
    # A search may bring many huge curves to the learned model, which covers none of them.
    worth = are_easy_to_factor(models) if method == "learned" else np.ones(len(models), bool)
    conductors, signs = np.zeros(len(models), object), np.zeros(len(models), np.int8)
    conductors[worth], signs[worth] = conductors_and_root_numbers(models[worth], seconds)
    findings, is_factored = Findings(conductors, signs), conductors > 0

    if method == "analytic":
        findings.add_analytic(findings.open_rows(), models)
    if method == "descent":
        findings.methods[:] = method
        findings.add_descent(findings.open_rows(is_factored), models, seconds)
    if method == "auto":
        _add_analytic_in_time(findings, conductors < limits.ANALYTIC_FIRST, models, seconds)
        findings.add_descent(findings.open_rows(is_factored), models, seconds)
        _add_analytic_in_time(findings, conductors >= limits.ANALYTIC_FIRST, models, seconds)
    if method in ("auto", "learned"):
        rows = findings.open_rows()
        for part, traces in traces_in_batches(models[rows], num_primes):
            findings.add_learned(rows[part], traces, variables, models)
    return findings


def _of_traces(
    subjects: Subjects, part: slice, method: str, num_primes: int, variables: Mapping | None
) -> Findings:
    traces = subjects.file.values[part, :num_primes]
    given = subjects.conductors[part], subjects.root_numbers[part]
    findings = Findings(*map(np.copy, given))
    counts = {"auto": limits.QUICK_SEARCHES, "analytic": (*limits.QUICK_SEARCHES, num_primes)}
    for count in sorted({min(count, num_primes) for count in counts.get(method, ())}):
        findings.add_converse(traces[:, :count])
    shown = np.array([findings.conductors, findings.root_numbers])
    if (wrong := np.flatnonzero(((np.array(given) != 0) & (shown != given)).any(0))).size:
        logger.warning(
            "Rows whose traces show another conductor or root number than was given: %s. The "
            "first is %s. The answers follow the traces.",
            f"{len(wrong):,}",
            subjects.file.labels[part][int(wrong[0])],
        )
    if method in ("auto", "learned"):
        rows = findings.open_rows()
        findings.add_learned(rows, traces[rows], variables)
    return findings


def _add_analytic_in_time(
    findings: Findings, chosen: np.ndarray, models: np.ndarray, seconds: float
) -> None:
    from arithjax.ranks.analytic import estimated_seconds

    rows = findings.open_rows(chosen)
    findings.add_analytic(rows[estimated_seconds(findings.conductors[rows]) <= seconds], models)


def _read_model(path: str | Path) -> Mapping[str, Any]:
    from arithjax.ranks.learned import read_variables

    return read_variables(Path(path))


def _cells(labels: list[str], findings: Findings) -> Iterator[tuple[Any, ...]]:
    def named(rank: int, method: str) -> int | str:
        if rank == UNKNOWN:
            return "unknown"
        return f"{rank}+" if method == "learned" and rank > limits.HIGHEST_RANK else rank

    def numbers(values: np.ndarray, digits: int) -> list[float | None]:
        return [None if math.isnan(x) else x for x in values.round(digits).tolist()]

    def bounds(values: np.ndarray) -> list[int | None]:
        return [None if bound == UNFINISHED else bound for bound in values.tolist()]

    return zip(
        labels,
        [conductor or None for conductor in findings.conductors.tolist()],
        [sign or None for sign in findings.root_numbers.tolist()],
        map(named, findings.ranks.tolist(), findings.methods, strict=True),
        numbers(findings.probabilities, 4),
        findings.methods,
        numbers(findings.scores, 4),
        bounds(findings.lower_bounds),
        bounds(findings.upper_bounds),
        strict=True,
    )
