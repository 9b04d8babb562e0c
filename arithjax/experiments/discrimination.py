"""Sections 4.1 to 4.3: telling the traces of elliptic curves, or of newforms, from fakes."""

import dataclasses
import logging
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from arithjax.data.curves import Selection, load_curves
from arithjax.data.fakes import Fakes
from arithjax.data.relatives import families_by_size
from arithjax.data.splits import Splits
from arithjax.data.table import Table
from arithjax.encoders.probes import probe_traces
from arithjax.errors import InputError
from arithjax.experiments.registry import Experiment
from arithjax.runs import curve_checks, curve_runs, curve_scope, curve_splits, fingerprints, folder
from arithjax.runs.curve_baselines import features_alone, lookup_table
from arithjax.runs.curve_decades import verdict_counts
from arithjax.runs.curve_runs import Problem, resampled_groups
from arithjax.runs.fingerprints import Fingerprints
from arithjax.runs.learner import Learner
from arithjax.runs.resources import require_room_for
from arithjax.runs.results import Outcome
from arithjax.runs.settings import Settings
from arithjax.runs.targets import Columns, CurveOrFake
from arithjax.training.scores import Score, binary_score, recall_score
from arithjax.training.task import Examples, Variables
from arithjax.training.trainer import Trained

if TYPE_CHECKING:
    from arithjax.reports.page import Page

logger = logging.getLogger("arithjax")

_OWN_TO_A_TRANSFER = ("transfer_ranges", "transfer_fraction", "source_run", "max_saliency_curves")


class Data(NamedTuple):
    """``larger`` has the curves of each transfer range, under a name such as "10000-20000"."""

    splits: Splits
    larger: dict[str, Table]


def check(settings: Settings) -> Settings:
    if settings.source_run:
        source = _source(settings)
        if source.settings.experiment != settings.experiment:
            raise InputError(
                f"source_run must tell curves from fakes, which {source.folder} does not."
            )
        logger.info(
            "The model, the protocol and the training settings are those of %s.", source.folder
        )
        settings = source.reported_settings.changed(
            **{field: getattr(settings, field) for field in _OWN_TO_A_TRANSFER}
        )
    return curve_checks.checked(settings)


def prepare(settings: Settings) -> Data:
    curves = curve_splits.load(settings)
    cremona = {"data": "cremona", "data_fraction": settings.transfer_fraction}
    larger = {
        f"{low}-{high}": load_curves(settings.pick(Selection, **cremona, ranges=((low, high),)))
        for low, high in settings.transfer_ranges
    }
    return Data(curve_splits.split(settings, curves), larger)


def fingerprint(settings: Settings, data: Data) -> Fingerprints:
    fakes = dataclasses.replace(settings.pick(Fakes), fakes_per_curve=1)
    return curve_runs.encoder_fingerprint(settings, settings.pick(CurveOrFake)) | {
        "the data": fingerprints.exact(table.rows for table in data.splits.values()),
        "the null model": fingerprints.exact(fakes.beside(probe_traces(8, settings.kind), "probe")),
    }


def problem_of(settings: Settings, splits: Splits) -> Problem:
    require_room_for(sum(map(len, splits.values())), settings)
    fakes = settings.pick(Fakes)
    examples = {name: fakes.beside(table.rows, name) for name, table in splits.items()}
    return Problem(settings, settings.pick(CurveOrFake), splits, examples)


def run(settings: Settings, data: Data, workdir: Path) -> Outcome:
    problem = problem_of(settings, data.splits)
    train, test = problem.examples["train"], problem.examples["test"]
    sizes = (
        f"{n} {len(data.splits[n]):,} of {len(e.labels):,}" for n, e in problem.examples.items()
    )
    logger.info("Curves among the examples: %s.", ", ".join(sizes))
    curve_scope.record(settings, data.splits, workdir)
    learner = problem.learner()
    if settings.source_run:
        trained = _trained_in_source(settings, data, learner)
    else:
        trained = learner.fit(problem.examples, workdir)

    (results, saliency), logits = curve_runs.evaluate(problem, learner, trained, workdir)
    groups = resampled_groups(data.splits["test"], len(test.labels))
    results["lookup_table"] = binary_score(test.labels, lookup_table(train, test.rows), groups)
    results["recall_by_relative"] = _recall_by_relative(
        logits[test.labels == 1, 0] > 0, data.splits
    )
    if settings.weight == 2:
        verdicts = curve_scope.verdicts(logits[:, 0], test.rows)
        results["verdicts"] = verdict_counts(data.splits["test"], verdicts)
    for span in data.larger:
        logger.info("Scoring conductors %s.", span)
        parts = transfer_parts(settings, data, span)
        results.setdefault("transfer", {})[span] = _transfer(
            settings, learner, trained.variables, parts
        )
    return Outcome(results, saliency)


def page(settings: Settings, outcome: Outcome) -> Page:
    from arithjax.reports import run_report, wording

    real = "Curves" if settings.weight == 2 else f"Newforms of weight {settings.weight}"
    question = f"{real} against {wording.null_name(settings.null_model, settings.weight)}"
    remark = "A row counts as a curve when its probability is above ½."
    return run_report.run_page(settings, outcome, question, remark)


def predict(run: folder.Run, traces: Any) -> Columns:
    return curve_runs.predict(run, run.settings.pick(CurveOrFake), traces)


def transfer_parts(settings: Settings, data: Data, span: str) -> dict[str, tuple[Table, Examples]]:
    """A range's "new" curves and its "twists" of curves seen in training, each with its fakes."""
    curves, seen = data.larger[span], [t for name, t in data.splits.items() if name != "test"]
    if seen[0].has("ainvs"):
        is_twist = curves.shares("twist_family", seen)
    else:
        families = families_by_size(np.concatenate([table.rows for table in (curves, *seen)]))
        is_twist = np.isin(families[: len(curves)], families[len(curves) :])
    fakes = settings.pick(Fakes)
    return {
        name: (curves.where(mask), fakes.beside(curves.rows[mask], f"{name} {span}"))
        for name, mask in (("new", ~is_twist), ("twists", is_twist))
        if mask.any()
    }


def _source(settings: Settings) -> folder.Run:
    source = folder.read_run_on_every_host(Path(settings.source_run))
    if not source.results or not (
        "model_file" in source.results or source.has_finished(source.settings)
    ):
        raise InputError(
            f"The run in {source.folder} has not finished. Finish it, with a lower num_epochs if "
            "need be."
        )
    return source


def _trained_in_source(settings: Settings, data: Data, learner: Learner) -> Trained:
    source = _source(settings)
    fingerprints.require_unchanged(source.folder, source.fingerprints, fingerprint(settings, data))
    results = source.results or {}
    variables = learner.restore(source.folder, results.get("model_file"), data.splits["test"].rows)
    return Trained(variables, results["history"], results["examples_per_second"] or 0)


def _recall_by_relative(found: np.ndarray, splits: Splits) -> dict[str, Score]:
    """Recall by a test curve's closest relative in training.

    Curves with twins also have isogenies, whose congruences make them easier to find. So the
    curves with no twin in training are shown a second time, by whether they have an isogeny.
    """
    test, train = splits["test"], [splits["train"]]
    twin, twist = test.shares("isogeny_class", train), test.shares("twist_family", train)
    subsets = {"twin": twin, "no_twin": ~twin, "twist_only": twist & ~twin, "no_relative": ~twist}
    if test.has("class_size"):
        subsets["no_twin_with_isogeny"] = ~twin & (test["class_size"] != 1)
        subsets["no_twin_without_isogeny"] = ~twin & (test["class_size"] == 1)
    groups = test.groups[curve_splits.RESAMPLED]
    return {name: recall_score(found[mask], groups[mask]) for name, mask in subsets.items()}


def _transfer(
    settings: Settings,
    learner: Learner,
    variables: Variables,
    parts: dict[str, tuple[Table, Examples]],
) -> Score:
    """The score on a range without the twists of seen curves, and with them."""
    scored, examples = {}, 0
    for name, (curves, (rows, labels)) in parts.items():
        groups = examples + resampled_groups(curves, len(labels), "twist_family")
        scored[name] = labels, learner.outputs(variables, rows)[:, 0], groups
        examples += len(labels)
    together = binary_score(*map(np.concatenate, zip(*scored.values(), strict=True)))
    counts = {name: len(curves) for name, (curves, _) in parts.items()}
    together["curves"] = sum(counts.values())
    without: Score = binary_score(*scored["new"]) if "new" in parts else {}
    if "new" in parts and settings.model == "compact":
        (_, (rows, labels)), groups = parts["new"], scored["new"][2]
        alone = features_alone(settings, rows).items()
        without["features_alone"] = {k: binary_score(labels, x, groups) for k, x in alone}
    return without | {"curves": counts.get("new", 0), "with_twists": together}


EXPERIMENT = Experiment(check, prepare, fingerprint, run, page, predict)
