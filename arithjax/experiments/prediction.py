"""A saved model applied to new traces, or to a new series."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np

from arithjax.curves.traces import frobenius_traces
from arithjax.curves.weierstrass import as_models
from arithjax.errors import InputError
from arithjax.experiments.registry import experiment_of
from arithjax.jax_settings import standard_jax
from arithjax.lfunctions.kind import checked_traces
from arithjax.runs import curve_scope
from arithjax.runs.folder import ARMS, Run, read_run
from arithjax.runs.targets import Columns


def predict_traces(run_dir: str | Path, traces: Any, *, extrapolate: bool = False) -> Columns:
    """Named columns of the model's answer for each row of traces (rows, primes).

    A model of a column gives that column and, for classes, each one's probability. A model against
    fakes gives ``prediction`` ("curve" or "fake"), ``probability_curve`` and ``logit``. The answer
    is "unknown" where the model cannot vouch for it, unless ``extrapolate`` is set. Traces that are
    too large for the run's weight are refused.
    """
    run = read_run(Path(run_dir))
    return _predict_rows(run, checked_traces(traces, kind=run.settings.kind), None, extrapolate)


def predict_curves(run_dir: str | Path, ainvs: Any, *, extrapolate: bool = False) -> Columns:
    """The same for rows [a1, a2, a3, a4, a6]. Beyond the model's conductors it says "unknown"."""
    run, models = read_run(Path(run_dir)), as_models(ainvs)
    if (weight := run.settings.weight) != 2:
        raise InputError(
            f"The model in {run.folder} reads traces of weight {weight}, and elliptic curves have "
            "weight 2. Give it the traces of newforms of its weight."
        )
    traces = frobenius_traces(models, run.settings.num_primes)
    return _predict_rows(run, traces, models, extrapolate)


def predict_weight(
    run_dir: str | Path, coefficients: Iterable[Any], rows: str | None = None
) -> list[dict[str, Any]]:
    """The answer of each trained row's model, with the most accurate first.

    ``prediction`` is the model's weight, or "unknown" unless the series is a form of the row's
    family, whose weight is ``true_weight``. ``rows``, such as "T1,T3.2", narrows the models.
    """
    return predict_weights(run_dir, [("", coefficients)], rows)


def predict_weights(
    run_dir: str | Path, named: list[tuple[str, Iterable[Any]]], rows: str | None = None
) -> list[dict[str, Any]]:
    """The same for pairs (name, coefficients). With several, a first column names the series."""
    if not isinstance(run_dir, str | Path):
        raise InputError(f"run_dir must be a path, not {type(run_dir).__name__}.")
    columns = _predict(read_run(Path(run_dir)), "series", (named, rows))
    lines = zip(*(column.tolist() for column in columns.values()), strict=True)
    return [dict(zip(columns, line, strict=True)) for line in lines]


def input_of(run: Run) -> str:
    """Whether the run's model takes "traces" or a "series"."""
    experiment = experiment_of(run.settings)
    if not experiment.predict:
        raise InputError(
            f"This run has a model for each arm. Name a folder in {run.folder / ARMS}."
        )
    return experiment.predicts_from


@standard_jax()
def _predict_rows(
    run: Run, traces: np.ndarray, models: np.ndarray | None, extrapolate: bool
) -> Columns:
    answers = _predict(run, "traces", traces)
    return answers if extrapolate else curve_scope.vouched(run, answers, traces, models)


@standard_jax()
def _predict(run: Run, given: str, inputs: Any) -> Columns:
    if (taken := input_of(run)) != given:
        function = "predict_weight" if taken == "series" else "predict_traces"
        raise InputError(f"The run in {run.folder} takes {taken}, not {given}. Use {function}.")
    return experiment_of(run.settings).predict(run, inputs)  # type: ignore[misc]
