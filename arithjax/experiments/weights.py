"""The second paper: a model for each chosen row predicts a form's weight from its coefficients."""

import logging
import math
import zlib
from collections.abc import Collection, Iterable
from fractions import Fraction
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from arithjax.data.forms.membership import is_long_enough
from arithjax.data.forms.rows import ROWS, ThetaProducts, select_rows
from arithjax.data.forms.table import SPLITS, load_forms, split_forms
from arithjax.data.table import Table
from arithjax.errors import InputError
from arithjax.experiments.registry import Experiment
from arithjax.rationals import as_rationals
from arithjax.runs import fingerprints, form_runs
from arithjax.runs.fingerprints import Fingerprints
from arithjax.runs.folder import Run
from arithjax.runs.form_baselines import relative_errors
from arithjax.runs.models import FORM_MODELS, OWN_MODELS
from arithjax.runs.results import Fit, FormRow, Outcome, Results
from arithjax.runs.rules import one_of
from arithjax.runs.settings import Settings
from arithjax.runs.targets import Columns
from arithjax.training.scores import interval, resampled_means

if TYPE_CHECKING:
    from arithjax.reports.page import Page

logger = logging.getLogger("arithjax")

Data = dict[str, Table]  # By row.


def check(settings: Settings) -> Settings:
    one_of(SPLITS).check("split", settings.split)
    one_of([*FORM_MODELS, *OWN_MODELS]).check("model", settings.model)
    select_rows(settings.extrapolation_rows)
    if not select_rows(settings.rows):
        raise InputError("rows is empty. Name tables or rows, as in T1,T3.2.")
    return settings


def prepare(settings: Settings) -> Data:
    return {name: load_forms(name) for name in select_rows(settings.rows)}


def fingerprint(settings: Settings, data: Data) -> Fingerprints:
    def values(forms: Table) -> list[np.ndarray]:
        signs = forms.rows["sign"]
        return [np.where(signs, forms.rows["log_magnitude"], 0), signs, forms["label"]]

    of_rows = {f"the data of {name}": fingerprints.rounded(values(t)) for name, t in data.items()}
    return form_runs.encoder_fingerprint(settings) | of_rows


def run(settings: Settings, data: Data, workdir: Path) -> Outcome:
    rows = {name: _run_row(settings, workdir, name, forms) for name, forms in data.items()}
    resampled = []
    for name, row in rows.items():
        resampled.append(_resampled_errors(settings, name, data[name], row))
        row["error_percent_interval"] = interval(resampled[-1])
    sizes = [row["data"] for row in rows.values()]
    results = Results(
        data={split: sum(size[split] for size in sizes) for split in sizes[0]},
        examples_per_second=float(np.median([row["examples_per_second"] for row in rows.values()])),
        test={
            "mean_error_percent": float(np.mean([row["error_percent"] for row in rows.values()]))
        },
        test_intervals={"mean_error_percent": interval(np.mean(resampled, axis=0))},
        rows={name: row for name, row in rows.items() if name.startswith("T")},
        chl={name: row for name, row in rows.items() if name.startswith("CHL")},
    )
    return Outcome(results, {})


def page(settings: Settings, outcome: Outcome) -> Page:
    from arithjax.reports.weights_report import weights_page

    return weights_page(settings, outcome.results)


def predict(run: Run, request: tuple[list[tuple[str, Iterable[Any]]], str | None]) -> Columns:
    """For named series, and the rows to ask if not all. Each one's best answer comes first."""
    (named, rows), settings = request, run.settings
    fits = _finished_fits(run, rows)
    every = [_checked(terms, fits, name if len(named) > 1 else None) for name, terms in named]
    answers: list[list[form_runs.Answer]] = [[] for _ in every]
    for row, fit in fits.items():
        if read := [i for i, series in enumerate(every) if is_long_enough(ROWS[row], series)]:
            forms = load_forms(row)
            current = fingerprint(settings, {row: forms})
            fingerprints.require_unchanged(run.folder, run.fingerprints, current)
            found = form_runs.predict(settings, row, forms, *fit, [every[i] for i in read])
            for i, answer in zip(read, found, strict=True):
                answers[i].append(answer)
    lines = [answer for own in answers for answer in sorted(own, key=_best_first)]
    if all(answer.outside_training for answer in lines):
        logger.warning("The input is in none of these models' families. Try identify-series.")
    columns = dict(zip(form_runs.Answer._fields, zip(*lines, strict=True), strict=True))
    if len(named) > 1:
        names = tuple(name for (name, _), own in zip(named, answers, strict=True) for _ in own)
        columns = {"series": names} | columns
    return {column: np.array(cells, object) for column, cells in columns.items()}


def _finished_fits(run: Run, rows: str | None) -> dict[str, tuple[Path, str | None]]:
    """The folder and the model's file of each chosen row that has been trained."""
    if not isinstance(rows, str | None):
        raise InputError(f'rows must be text such as "T1,T3.2", not {type(rows).__name__}.')
    results = run.results or {}
    reported = results.get("rows", {}) | results.get("chl", {})
    fits = {}
    for name in select_rows(rows or "") or ROWS:
        folder = form_runs.fit_folder(run.folder, name, run.settings.split)
        if fit := reported.get(name) or form_runs.finished_fit(folder):
            fits[name] = folder, fit.get("model_file")
    if not fits:
        raise InputError(
            f"{run.folder} has not trained {rows or 'any row'} yet. Run its config first."
        )
    return fits


def _checked(terms: Iterable[Any], rows: Collection[str], name: str | None) -> list[Fraction]:
    """A series that at least one of the rows' models can read."""
    series, subject = as_rationals(terms), f"The series {name}" if name else "The series"
    if not any(series):
        raise InputError(f"{subject} has no coefficient other than 0, and so no weight.")
    if not any(is_long_enough(ROWS[row], series) for row in rows):
        least = min(ROWS[row].recipe.num_coefficients for row in rows)
        raise InputError(
            f"{subject} has {len(series)} coefficients, which is too few for these models. They "
            f"read {least} or more, and those of Tables 3 to 6 count only the non-zero ones."
        )
    return series


def _best_first(answer: form_runs.Answer) -> tuple[float, float]:
    miss = math.inf if answer.true_weight is None else abs(answer.weight - answer.true_weight)
    return miss, answer.distance


def _run_row(settings: Settings, workdir: Path, name: str, forms: Table) -> FormRow:
    def fit(split: str) -> Fit:
        splits = split_forms(forms, split, settings.seed)
        return form_runs.fit(settings, name, splits, form_runs.fit_folder(workdir, name, split))

    def members(split: str) -> list[list[str]]:
        return [part.names.tolist() for part in split_forms(forms, split, settings.seed).values()]

    row, own = ROWS[name], fit(settings.split)
    on_papers = own if members(settings.split) == members("random") else fit("random")
    entry: FormRow = {
        "description": row.description,
        "size": len(forms),
        "paper_size": row.paper_size,
        "paper_error_percent": row.paper_error_percent,
        "is_papers_data": not getattr(row.recipe, "sample_size", 0),
        **own,
        "error_percent_paper_split": on_papers["error_percent"],
        "unrounded_error_percent_paper_split": on_papers["unrounded_error_percent"],
    }
    if name in select_rows(settings.extrapolation_rows):
        entry["extrapolation"] = {"larger_weights": fit("larger_weights")}
        if isinstance(row.recipe, ThetaProducts):
            entry["extrapolation"]["powers"] = fit("powers")
    logger.info(
        "%s: %s forms, error %.3g%% (unrounded %.3g%%, the paper's %g%%).",
        *(name, f"{len(forms):,}", own["error_percent"], own["unrounded_error_percent"]),
        row.paper_error_percent,
    )
    return entry


def _resampled_errors(settings: Settings, name: str, forms: Table, fit: Fit) -> np.ndarray:
    splits = split_forms(forms, settings.split, settings.seed)
    labels, groups = splits["test"]["label"], splits["test"].groups["magnitudes"]
    answers = form_runs.answers(settings, splits["train"]["label"], np.array(fit["test_outputs"]))
    seed = zlib.crc32(name.encode())
    return resampled_means(relative_errors(answers, labels), groups[labels != 0], seed)


EXPERIMENT = Experiment(check, prepare, fingerprint, run, page, predict, predicts_from="series")
