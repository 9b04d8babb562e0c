"""Learning any column of a table of curves from their traces. Section 4.4 is that of the rank."""

import collections
import dataclasses
import logging
import re
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from arithjax.data.sources import source_of
from arithjax.data.sources.files import is_number
from arithjax.data.splits import Splits
from arithjax.data.table import Table
from arithjax.errors import InputError
from arithjax.experiments.registry import Experiment
from arithjax.readers.columns import plain_name
from arithjax.readers.text import naming
from arithjax.runs import (
    curve_checks,
    curve_runs,
    curve_scope,
    curve_splits,
    files,
    fingerprints,
    folder,
)
from arithjax.runs.curve_runs import Problem, resampled_groups
from arithjax.runs.fingerprints import Fingerprints
from arithjax.runs.results import Outcome, Results
from arithjax.runs.settings import Settings
from arithjax.runs.targets import Classes, Columns, RealNumber
from arithjax.training.task import Examples

if TYPE_CHECKING:
    from arithjax.reports.page import Page

logger = logging.getLogger("arithjax")

_MOST_CLASSES = 100
_MOST_WHOLE_CLASSES = 40  # Unless the user says, whole numbers with more values count as real.
_PLOTTED_CURVES = 2000
_PARTED_DIGITS = re.compile(r"^[+-]?\d+([,.\s']\d+)+$")


class Data(NamedTuple):
    """``left_out`` counts the curves that are in no split."""

    splits: Splits
    target: Classes | RealNumber
    left_out: Results


def check(settings: Settings) -> Settings:
    if not settings.target:
        raise InputError("target is empty. Name the column to learn, as in --config.target=rank.")
    return curve_checks.checked(settings)


def prepare(settings: Settings) -> Data:
    curves, left_out = curve_splits.load(settings), Results()
    with naming(settings.data):
        if settings.max_rank:
            curves, left_out["curves_above_max_rank"] = _up_to_max_rank(settings, curves)
        target: Classes | RealNumber | None = _ranks(settings)
        if not target and not _is_real(settings, curves):
            curves, left_out["curves_in_small_classes"] = _without_small_classes(settings, curves)
            target = _classes(settings, curves)
    splits = curve_splits.split(settings, curves)
    values = splits["train"][settings.target]
    if (values == values[0]).all():
        raise InputError(
            f"Every training curve has {settings.target} {values[0]}, so there is nothing to "
            "learn. Use more curves, or another target."
        )
    target = target or RealNumber(settings.target, float(values.mean()), float(values.std()))
    return Data(splits, target, left_out)


def fingerprint(settings: Settings, data: Data) -> Fingerprints:
    tables = data.splits.values()
    values = (np.array(repr(table[settings.target].tolist()).encode()) for table in tables)
    return curve_runs.encoder_fingerprint(settings, data.target) | {
        "the data": fingerprints.exact([*(table.rows for table in tables), *values])
    }


def run(settings: Settings, data: Data, workdir: Path) -> Outcome:
    splits, target = data.splits, data.target
    files.write_json(workdir / folder.TARGET, dataclasses.asdict(target))
    curve_scope.record(settings, splits, workdir)
    examples = {k: Examples(t.rows, target.labels(t[settings.target])) for k, t in splits.items()}
    logger.info(
        "Curves: %s.", ", ".join(f"{name} {len(table):,}" for name, table in splits.items())
    )
    problem = Problem(settings, target, splits, examples)
    learner = problem.learner()
    trained = learner.fit(examples, workdir)

    (results, saliency), outputs = curve_runs.evaluate(problem, learner, trained, workdir)
    test, labels = splits["test"], examples["test"].labels
    if isinstance(target, Classes):
        unseen = np.setdiff1d(labels, examples["train"].labels)
        results["classes"] = target.classes
        results["classes_not_in_training"] = [target.classes[label] for label in unseen]
    else:
        sample = np.random.default_rng(0).permutation(len(test))[:_PLOTTED_CURVES]
        true, predicted = test[settings.target][sample], target.values(outputs[sample, 0])
        results["test_sample"] = {"true": true.tolist(), "predicted": predicted.tolist()}
    groups = resampled_groups(test, len(test))
    results["test_by_range"] = {
        f"{low}-{high}": target.score(labels[m], outputs[m], groups[m]) | {"curves": int(m.sum())}
        for low, high in curve_splits.conductor_ranges(settings)
        if (m := (low <= test["conductor"]) & (test["conductor"] <= high)).any()
    }
    return Outcome(results | data.left_out, saliency)


def page(settings: Settings, outcome: Outcome) -> Page:
    from arithjax.reports.run_report import run_page

    results, remarks = outcome.results, []
    if settings.max_rank:
        remarks.append(
            f"Curves of rank above {settings.max_rank} are left out of every split. Their number "
            f"is {results['curves_above_max_rank']:,}."
        )
    if count := results.get("curves_in_small_classes"):
        remarks.append(
            f"Classes of fewer than {settings.min_class_size} curves are left out, with {count:,} "
            "curves in all."
        )
    if unseen := ", ".join(map(str, results.get("classes_not_in_training", ()))):
        remarks.append(f"No training curve has the value {unseen}, so the model cannot give it.")
    row = "curve" if settings.weight == 2 else f"newform of weight {settings.weight}"
    question = f"The {settings.target.replace('_', ' ')} of a {row}"
    return run_page(settings, outcome, question, " ".join(remarks))


def predict(run: folder.Run, traces: Any) -> Columns:
    target: Classes | RealNumber | None = _ranks(run.settings)
    if not target:
        stored = files.read_json(run.folder / folder.TARGET)
        target = Classes(**stored) if "classes" in stored else RealNumber(**stored)
    return curve_runs.predict(run, target, traces)


def _ranks(settings: Settings) -> Classes | None:
    """With a ``max_rank`` the classes are fixed, whichever of them occur."""
    if (
        settings.max_rank
        and plain_name(settings.target) == "rank"
        and settings.target_type != "real"
    ):
        return Classes(settings.target, list(range(settings.max_rank + 1)))
    return None


def _up_to_max_rank(settings: Settings, curves: Table) -> tuple[Table, int]:
    ranks = curves["rank"]
    if ranks.dtype.kind != "i" or ranks.min() < 0:
        row = next(
            i for i, rank in enumerate(ranks) if not str(rank).removesuffix(".0").isdecimal()
        )
        raise InputError(f"{curves.place(row)}: the rank {str(ranks[row])[:40]!r} is not a count.")
    return _only(curves, ranks <= settings.max_rank)


def _is_real(settings: Settings, curves: Table) -> bool:
    values = curves[settings.target]
    is_text = values.dtype == object and settings.target_type != "classes"
    # Text among decimals, or a number such as 0,25 or 1 024, is likelier a slip than a class.
    if is_text and (settings.target_type == "real" or any(map(_PARTED_DIGITS.search, set(values)))):
        raise InputError(
            f"{_first_text(settings, curves)} Write numbers as 1234.5, or set target_type=classes."
        )
    if settings.target_type != "auto":
        return settings.target_type == "real"
    is_whole = values.dtype.kind == "i"
    return values.dtype.kind == "f" or (is_whole and len(np.unique(values)) > _MOST_WHOLE_CLASSES)


def _without_small_classes(settings: Settings, curves: Table) -> tuple[Table, int]:
    values = curves[settings.target].tolist()
    sizes = collections.Counter(values)
    return _only(curves, np.array([sizes[value] >= settings.min_class_size for value in values]))


def _classes(settings: Settings, curves: Table) -> Classes:
    column = curves[settings.target]
    values, name = column.tolist(), settings.target
    sizes = collections.Counter(values)
    if len(sizes) > _MOST_CLASSES:
        cause = f"{_first_text(settings, curves)} So " if column.dtype == object else ""
        raise InputError(
            f"{cause}{name} has {len(sizes):,} classes, and at most {_MOST_CLASSES} can be learnt. "
            "Merge some, or give plain numbers and set target_type=real."
        )
    if lone := [value for value, size in sizes.items() if size == 1]:
        others = f" So do {len(lone) - 1} more classes." if len(lone) > 1 else ""
        message = (
            f"{curves.place(values.index(lone[0]))}: the class {str(lone[0])[:40]!r} of {name} has "
            f"only this one member, which cannot be both learnt and tested.{others} To leave such "
            "classes out, set --config.min_class_size=2."
        )
        if not source_of(settings.data):  # In a file it may well be a slip of the pen.
            raise InputError(message)
        logger.warning("%s", message)
    return Classes(name, sorted(sizes))


def _only(curves: Table, kept: np.ndarray) -> tuple[Table, int]:
    if not kept.any():
        raise InputError("in which max_rank or min_class_size leaves no curve.")
    return (curves if kept.all() else curves.where(kept)), int((~kept).sum())


def _first_text(settings: Settings, curves: Table) -> str:
    values = curves[settings.target]
    row = next((i for i, text in enumerate(values) if not is_number(text)), 0)
    return f"{curves.place(row)}: {settings.target} is {values[row][:40]!r}, which is not a number."


EXPERIMENT = Experiment(check, prepare, fingerprint, run, page, predict)
