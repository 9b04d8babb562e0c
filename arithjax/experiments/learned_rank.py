"""The model behind ``arithjax rank --method learned``, beside two baselines.

A second copy learns prime conductors below 10⁸, without root numbers, and is tested above 10⁸.
"""

import dataclasses
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from arithjax.curves.descent import UNFINISHED
from arithjax.data.rank_samples import Sample, with_traces
from arithjax.data.splits import Splits, split_masks
from arithjax.data.table import Table
from arithjax.encoders.probes import probe_traces
from arithjax.encoders.rank_features import Known, rank_features
from arithjax.errors import InputError
from arithjax.experiments.registry import Experiment
from arithjax.models.rank_net import with_parity
from arithjax.ranks.analytic import UNDECIDED
from arithjax.ranks.learned import rank_logits
from arithjax.ranks.limits import LEAST_PRIMES, MOST_PRIMES, USUAL_PRIMES
from arithjax.runs import files, fingerprints, folder
from arithjax.runs.fingerprints import Fingerprints
from arithjax.runs.rank_results import LabelCounts, RankTest
from arithjax.runs.rank_scores import label_counts, rank_test
from arithjax.runs.rank_trials import BASELINES, Views, fit_baseline, fit_model, viewed
from arithjax.runs.results import Outcome, Results
from arithjax.runs.rules import whole
from arithjax.runs.settings import Settings
from arithjax.runs.targets import Columns
from arithjax.training.task import Examples, Variables

if TYPE_CHECKING:
    from arithjax.reports.page import Page

_VIEWS = Views(
    copies=6,
    least_primes=LEAST_PRIMES,
    shares={
        ("conductor", "root_number", "small_points"): 0.35,
        ("conductor", "root_number"): 0.25,
        ("conductor",): 0.15,
        ("root_number",): 0.05,
        (): 0.2,
    },
)
_FAR_VIEWS = _VIEWS._replace(least_primes=USUAL_PRIMES)
_PRIME_VIEWS = Views(copies=8, least_primes=200, shares={("conductor",): 1})
_ONE_FAR_CURVE_IN = 5  # Only these training curves get all the traces, to save memory.
_RANDOM_FAMILIES, _RANDOM_RANGE = ("by_height", "short"), (10**9, 10**14)


class Data(NamedTuple):
    """``far`` has some training curves with all the traces. Each of ``others`` is a test."""

    splits: Splits
    far: Table
    others: dict[str, Table]
    labels: dict[str, LabelCounts]
    prime_splits: Splits


def check(settings: Settings) -> Settings:
    whole(LEAST_PRIMES, MOST_PRIMES).check("num_primes", settings.num_primes)
    whole(10**7).check("max_conductor", settings.max_conductor)
    if not 0 < settings.validation_fraction < 1 - settings.test_fraction:
        raise InputError("validation_fraction must be above 0, and leave some curves to train on.")
    return settings


def prepare(settings: Settings) -> Data:
    sample, usual = settings.pick(Sample), min(settings.num_primes, USUAL_PRIMES)
    drawn = with_traces(sample.of_many_families(), usual)
    has_bounds = (drawn["rank"] != UNDECIDED) | (drawn["upper_bound"] != UNFINISHED)
    splits = _split(settings, drawn.where(has_bounds), settings.test_fraction)
    splits["test"] = _settled(splits["test"])
    train, test = splits["train"], splits["test"]
    far = train.where(np.arange(0, len(train), _ONE_FAR_CURVE_IN))
    other = _settled(sample.of_other_families())
    others = {
        "random_curves": test.where(
            np.isin(test["family"], _RANDOM_FAMILIES)
            & (_RANDOM_RANGE[0] <= test["conductor"])
            & (test["conductor"] <= _RANDOM_RANGE[1])
        ),
        "other_families": with_traces(
            other.where(~other.shares("twist_family", [train, splits["validation"]])), usual
        ),
    }
    prime_splits: Splits = {}
    if settings.prime_conductor_trial:
        prime_splits = _split(settings, sample.of_prime_conductor(), 0)
        prime_splits["test"] = _settled(sample.of_larger_prime_conductor())
    return Data(
        splits,
        with_traces(far, settings.num_primes),
        {name: curves for name, curves in others.items() if len(curves)},
        label_counts(drawn),
        {name: with_traces(curves, settings.num_primes) for name, curves in prime_splits.items()},
    )


def fingerprint(settings: Settings, data: Data) -> Fingerprints:
    tables = [*data.splits.values(), *data.prime_splits.values()]
    probes = probe_traces(LEAST_PRIMES) // 3  # Inside Hasse's bound.
    return {
        fingerprints.ENCODER: fingerprints.rounded(rank_features(Known.of(probes, 10**4))),
        "the data": fingerprints.exact(x for table in tables for x in (table.rows, table["rank"])),
    }


def run(settings: Settings, data: Data, workdir: Path) -> Outcome:
    splits, seed = data.splits, settings.seed
    near, far = viewed(splits["train"], _VIEWS, seed), viewed(data.far, _FAR_VIEWS, seed + 1)
    examples = {
        "train": Examples(*map(np.concatenate, zip(near, far, strict=True))),
        "validation": viewed(splits["validation"], _VIEWS, seed + 2),
    }
    trained = fit_model(settings, examples, workdir)
    model_file = files.write_model(workdir, trained.variables)
    baselines = _baselines(settings, splits, splits["train"].rows.shape[1], workdir)
    tests = {
        name: rank_test(curves, _all_logits(curves, trained.variables, baselines))
        for name, curves in ({"many_families": splits["test"]} | data.others).items()
    }
    if data.prime_splits:
        tests |= _prime_conductor_trial(
            settings, data.prime_splits, workdir / folder.ARMS / "prime"
        )
    overall = {name: found["score"] for name, found in tests["many_families"]["overall"].items()}
    ours = overall["learned"]
    results = Results(
        data={name: len(curves) for name, curves in splits.items()},
        examples_per_second=trained.examples_per_second,
        model_file=model_file,
        history=trained.history,
        test={"accuracy": ours["accuracy"], "mcc": ours["mcc"]},
        test_intervals=ours["intervals"],
        baselines={name: overall[name] for name in BASELINES},
        rank_tests=tests,
        rank_labels=data.labels,
    )
    return Outcome(results, {})


def page(settings: Settings, outcome: Outcome) -> Page:
    from arithjax.reports.rank_report import rank_page

    return rank_page(settings, outcome.results)


def predict(run: folder.Run, traces: Any) -> Columns:
    model = run.folder / run.outcome().results["model_file"]
    raise InputError(f"This run's model is applied by arithjax rank. Give that --model {model}.")


def _settled(curves: Table) -> Table:
    return curves.where(curves["rank"] != UNDECIDED)


def _split(settings: Settings, curves: Table, test_fraction: float) -> Splits:
    groups = curves.groups["twist_family"]
    masks = split_masks(groups, settings.validation_fraction, test_fraction, settings.seed)
    return {name: curves.where(mask) for name, mask in masks.items()}


Answerers = Mapping[str, Callable[[Table], np.ndarray]]


def _baselines(settings: Settings, splits: Splits, num_primes: int, workdir: Path) -> Answerers:
    return {
        name: fit_baseline(
            name, settings, splits, num_primes, workdir / folder.ARMS / f"{name}_{num_primes}"
        )
        for name in BASELINES
    }


def _all_logits(curves: Table, variables: Variables, baselines: Answerers) -> dict[str, np.ndarray]:
    """The baselines also answer with the root number, which rules out every second rank."""
    traces, conductors, signs = curves.rows, curves["conductor"], curves["root_number"]
    given = {
        "learned_without_points": Known.of(traces, conductors, signs),
        "learned_without_root_number": Known.of(traces, conductors),
        "learned_from_traces_alone": Known.of(traces),
    }
    everything, points = given["learned_without_points"], curves["small_points"]
    logits = {"learned": rank_logits(variables, everything, lambda rows: points[rows])}
    logits |= {name: rank_logits(variables, known) for name, known in given.items()}
    for name, baseline in baselines.items():
        logits[name] = baseline(curves)
        logits[f"{name}_with_root_number"] = np.asarray(with_parity(logits[name], signs))
    return logits


def _prime_conductor_trial(
    settings: Settings, splits: Splits, workdir: Path
) -> dict[str, RankTest]:
    examples = {k: viewed(splits[k], _PRIME_VIEWS, settings.seed) for k in ("train", "validation")}
    variables, tests = fit_model(settings, examples, workdir).variables, {}
    for count in sorted({min(settings.num_primes, USUAL_PRIMES), settings.num_primes}):
        test = dataclasses.replace(splits["test"], rows=splits["test"].rows[:, :count])
        known = Known.of(test.rows, test["conductor"])
        logits = {"learned_without_root_number": rank_logits(variables, known)}
        logits |= {k: fit(test) for k, fit in _baselines(settings, splits, count, workdir).items()}
        tests[f"prime_conductors_{count}_primes"] = rank_test(test, logits)
    return tests


EXPERIMENT = Experiment(check, prepare, fingerprint, run, page, predict)
