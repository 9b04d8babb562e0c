"""A model on curves, whatever its target: its scores beside the baselines', and its predictions."""

import logging
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from arithjax.data.splits import Splits, seeded_uniform
from arithjax.data.table import Table
from arithjax.encoders.probes import probe_traces
from arithjax.encoders.summaries import summaries
from arithjax.errors import InputError
from arithjax.lfunctions.kind import checked_traces
from arithjax.runs import curve_splits, files, fingerprints
from arithjax.runs.curve_decades import class_decades, known_conductors
from arithjax.runs.fingerprints import Fingerprints
from arithjax.runs.folder import Run
from arithjax.runs.learner import Learner, watched_split
from arithjax.runs.models import curve_learner
from arithjax.runs.results import ConductorBin, Outcome, Results, Saliency
from arithjax.runs.settings import Settings
from arithjax.runs.targets import Classes, Columns, Target
from arithjax.training.task import Examples, Variables
from arithjax.training.trainer import Trained

logger = logging.getLogger("arithjax")

_CONDUCTOR_BINS, _LEAST_CURVES_IN_A_BIN = 8, 30


class Problem(NamedTuple):
    """Each split's examples start with its curves, in their order. Any fakes follow."""

    settings: Settings
    target: Target
    splits: Splits
    examples: Mapping[str, Examples]

    def learner(self) -> Learner:
        return _learner(self.settings, self.target, len(self.examples["train"].labels))

    def baseline_outputs(self) -> Columns:
        train, test = self.examples["train"], self.examples["test"]
        known, new = (summaries(examples.rows, self.settings.kind) for examples in (train, test))
        return self.target.baselines(Examples(known, train.labels), new, self.settings.seed)

    def describe(self) -> Results:
        sizes = {name: len(examples.labels) for name, examples in self.examples.items()}
        return {"data": sizes, **curve_splits.describe(self.settings, self.splits)}


def encoder_fingerprint(settings: Settings, target: Target) -> Fingerprints:
    return _fingerprint(_learner(settings, target, settings.batch_size), settings)


def resampled_groups(
    curves: Table, examples: int, group: str = curve_splits.RESAMPLED
) -> np.ndarray:
    """A number for each example. Curves share that of their group, and each fake stands alone."""
    numbers = np.unique(curves.groups[group], return_inverse=True)[1]
    return np.concatenate([numbers, np.arange(len(curves), examples)])


def evaluate(
    problem: Problem, learner: Learner, trained: Trained, folder: Path
) -> tuple[Outcome, np.ndarray]:
    """Save the model, and give what every run on curves reports, with the test split's outputs."""
    target, (rows, labels) = problem.target, problem.examples["test"]
    logger.info("Scoring the model and the baselines.")
    outputs, baselines = learner.outputs(trained.variables, rows), problem.baseline_outputs()
    groups = resampled_groups(problem.splits["test"], len(labels))
    score = target.score(labels, outputs, groups)
    results: Results = {
        "model_file": files.write_model(folder, trained.variables),
        **problem.describe(),
        "examples_per_second": trained.examples_per_second,
        "history": trained.history,
        "test_intervals": score.pop("intervals"),
        "test": score,
        "baselines": {name: target.score(labels, x, groups) for name, x in baselines.items()},
        "calibration": target.calibration(labels, outputs),
        "by_conductor": _by_conductor(problem, {"model": outputs} | baselines, groups),
    }
    if "confusion_matrix" in score:
        results["test_confusion_matrix"] = score.pop("confusion_matrix")
    if isinstance(target, Classes):
        every_method = {"model": outputs} | baselines
        results["by_decade"] = class_decades(problem.splits["test"], labels, every_method)
    saliency: Saliency = {}
    if learner.encoder.groups:
        watched = problem.examples[watched_split(problem.examples)]
        results["reliance"] = learner.reliance(trained.variables, watched)
    elif problem.settings.max_saliency_curves:
        results["saliency_curves"], saliency = _saliency(problem, learner, trained.variables)
    return Outcome(results, saliency), outputs


def predict(run: Run, target: Target, traces: Any) -> Columns:
    """The answers of the model that the run's results describe. Surplus primes are ignored."""
    settings = run.reported_settings
    traces = checked_traces(traces, kind=settings.kind)
    if traces.shape[1] < settings.num_primes:
        or_curves = ", or give the curves themselves" if settings.weight == 2 else ""
        raise InputError(
            f"The model reads the first {settings.num_primes} primes, but the rows have only "
            f"{traces.shape[1]} traces. Give more{or_curves}."
        )
    dtype = settings.kind.storage_type(settings.num_primes)
    traces = traces[:, : settings.num_primes].astype(dtype)
    learner = _learner(settings, target, settings.batch_size)
    fingerprints.require_unchanged(run.folder, run.fingerprints, _fingerprint(learner, settings))
    model_file = (run.results or {}).get("model_file")
    outputs = learner.outputs(learner.restore(run.folder, model_file, traces), traces)
    if not model_file and not run.has_finished(run.settings):
        logger.warning("The run has not finished, so this is its latest checkpoint's verdict.")
    return target.answers(outputs)


def _learner(settings: Settings, target: Target, examples: int) -> Learner:
    return curve_learner(settings, target.num_outputs, target.objective, examples)


def _fingerprint(learner: Learner, settings: Settings) -> Fingerprints:
    probes = probe_traces(settings.num_primes, settings.kind)
    return {fingerprints.ENCODER: fingerprints.of_encoder(learner.encoder, probes)}


def _by_conductor(problem: Problem, outputs: Columns, groups: np.ndarray) -> list[ConductorBin]:
    """In bins with about equally many of the test curves whose conductor is known."""
    labels = problem.examples["test"].labels
    known, conductors = known_conductors(problem.splits["test"])
    if not len(known):
        return []
    count = np.clip(len(known) // _LEAST_CURVES_IN_A_BIN, 1, _CONDUCTOR_BINS)
    places = np.digitize(conductors, np.quantile(conductors, np.arange(1, count) / count))
    bins = []
    for place in np.unique(places):
        rows = known[places == place]
        low, median, high = np.quantile(conductors[places == place], [0, 0.5, 1]).tolist()
        scores = {
            k: problem.target.score(labels[rows], x[rows], groups[rows]) for k, x in outputs.items()
        }
        for score in scores.values():
            score.pop("confusion_matrix", None)
        bins.append(
            ConductorBin(low=low, median=median, high=high, curves=len(rows), scores=scores)
        )
    return bins


def _saliency(
    problem: Problem, learner: Learner, variables: Variables
) -> tuple[dict[str, int], Saliency]:
    """As in the paper, the mean runs over the real curves of every split, and over each rank."""
    settings, tables = problem.settings, problem.splits.values()
    draws = [seeded_uniform(table.names, settings.seed, "saliency") for table in tables]
    limit = np.sort(np.concatenate(draws))[: settings.max_saliency_curves][-1]
    chosen = [table.where(d <= limit) for table, d in zip(tables, draws, strict=True)]
    traces = np.concatenate([table.rows for table in chosen])
    subsets = {"all": np.ones(len(traces), bool)}
    if chosen[0].has("rank") and chosen[0]["rank"].dtype.kind == "i":
        ranks = np.concatenate([table["rank"] for table in chosen])
        subsets |= {f"rank_{rank}": ranks == rank for rank in np.unique(ranks)}
    maps = learner.saliency(variables, traces, np.stack(list(subsets.values()), axis=1))
    maps = np.atleast_3d(maps)  # A user's own model reads bare traces, with no channel axis.
    counts = {name: int(mask.sum()) for name, mask in subsets.items()}
    return counts, dict(zip(subsets, maps, strict=True))
