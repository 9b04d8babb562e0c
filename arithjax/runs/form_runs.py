"""One model for one row of forms: fitting and scoring it, and applying it to a user's series."""

import math
from collections.abc import Sequence
from fractions import Fraction
from pathlib import Path
from typing import Any

import numpy as np

from arithjax.cache import Arrays
from arithjax.data.forms.rows import ROWS, EtaPowers, Row, ThetaProducts
from arithjax.data.splits import Splits
from arithjax.encoders.envelope import as_coefficients, envelope, fit_whitening, normalised
from arithjax.encoders.familiarity import describe_neighbourhood, relative_distance
from arithjax.encoders.probes import probe_coefficients
from arithjax.runs import files, fingerprints
from arithjax.runs import folder as run_folder
from arithjax.runs.fingerprints import Fingerprints
from arithjax.runs.form_baselines import baseline_errors, error_percent
from arithjax.runs.models import form_learner
from arithjax.runs.results import Fit
from arithjax.runs.settings import Settings
from arithjax.training.hosts import from_first_host, on_first_host
from arithjax.training.task import Examples

_TRAINING_DATA = "training_data.npz"


def fit_folder(workdir: Path, name: str, split: str) -> Path:
    return workdir / run_folder.ROWS / name / split


def finished_fit(folder: Path) -> Fit | None:
    path = folder / run_folder.FIT
    return on_first_host(lambda: files.read_json(path) if path.is_file() else None)


def encoder_fingerprint(settings: Settings) -> Fingerprints:
    probes = probe_coefficients()
    examples = Examples(probes, np.arange(len(probes), dtype=float))
    learners = (
        form_learner(settings, _training_data(settings, examples, x)) for x in (False, True)
    )
    inputs = [learner.encoder.encode(probes) for learner in learners]
    return {fingerprints.ENCODER: fingerprints.rounded(inputs)}


def fit(settings: Settings, name: str, splits: Splits, folder: Path) -> Fit:
    """A fit that has finished is never repeated."""
    done = finished_fit(folder)
    if done and done["num_epochs"] == settings.num_epochs and "model_file" in done:
        return done
    examples = {split: Examples(forms.rows, forms["label"]) for split, forms in splits.items()}
    train, validation, test = examples.values()
    kept = from_first_host(_training_data(settings, train, ROWS[name].is_normalised))
    neighbourhood = describe_neighbourhood(train.rows, validation.rows)
    files.write_arrays(folder / _TRAINING_DATA, kept | neighbourhood)

    learner = form_learner(settings, kept)
    trained = learner.fit(examples, folder)
    outputs = learner.outputs(trained.variables, test.rows)[:, 0].astype(float)
    everything = np.ones((len(test.labels), 1), bool)
    losses = [(entry["validation"]["loss"], entry["train"]["loss"]) for entry in trained.history]
    validation_loss, training_loss = min(losses) if settings.patience else losses[-1]
    result = Fit(
        error_percent=error_percent(answers(settings, train.labels, outputs), test.labels),
        unrounded_error_percent=error_percent(outputs, test.labels),
        baselines=baseline_errors(ROWS[name], examples, settings.seed),
        data={split: len(forms) for split, forms in splits.items()},
        num_epochs=settings.num_epochs,
        epochs_trained=len(trained.history),
        training_loss=training_loss,
        validation_loss=validation_loss,
        examples_per_second=trained.examples_per_second,
        test_labels=test.labels.tolist(),
        test_outputs=outputs.tolist(),
        saliency=learner.saliency(trained.variables, test.rows, everything)[0].tolist(),
        model_file=files.write_model(folder, trained.variables),
    )
    files.write_json(folder / run_folder.FIT, result)
    return result


def answers(settings: Settings, training_labels: np.ndarray, outputs: np.ndarray) -> np.ndarray:
    """Rounded to half-integers, if the settings ask and all the training labels were such."""
    rounds = settings.round_to_half and not np.any(training_labels % 0.5)
    return np.round(2 * outputs) / 2 + 0.0 if rounds else outputs


def predict(
    settings: Settings, name: str, folder: Path, model_file: str | None, series: Sequence[Fraction]
) -> dict[str, Any] | None:
    """The line that ``predict`` prints for a row's model, or None if the series is too short."""
    row = ROWS[name]
    if (inputs := _inputs(row, series)) is None:
        return None
    kept = files.read_arrays(folder / _TRAINING_DATA) | {
        "is_normalised": np.array(row.is_normalised)
    }
    learner, labels = form_learner(settings, kept), kept["labels"]
    output = learner.outputs(learner.restore(folder, model_file, inputs), inputs)[0].astype(float)
    label, distance = answers(settings, labels, output)[0], relative_distance(kept, inputs)[0]
    is_in_range = labels.min() - 0.25 <= label <= labels.max() + 0.25
    return {
        "row": name,
        "weight": float(label + row.label_shift),
        "unrounded_weight": float(output[0] + row.label_shift),
        "outside_training": bool(distance > 1 or not is_in_range),
        "distance": float(f"{distance:.3g}"),
    }


def _training_data(settings: Settings, train: Examples, is_normalised: bool) -> Arrays:
    """All that a model takes from the training split, besides its parameters."""
    whitening = fit_whitening(envelope(train.rows), settings.whitening)
    return whitening._asdict() | {"labels": train.labels, "is_normalised": np.array(is_normalised)}


def _inputs(row: Row, series: Sequence[Fraction]) -> np.ndarray | None:
    """The coefficients that the row's model reads, if the series has them."""
    recipe, nonzero = row.recipe, [i for i, c in enumerate(series) if c]
    if isinstance(recipe, ThetaProducts):
        positions = nonzero[: recipe.num_coefficients]
    else:
        is_eta = isinstance(recipe, EtaPowers)
        offsets = recipe.positions if is_eta else range(recipe.num_coefficients)  # type: ignore[union-attr]
        positions = [first + offset for first in nonzero[:1] for offset in offsets]
    chosen = [series[i] for i in positions if i < len(series)]
    if len(chosen) < recipe.num_coefficients or not any(chosen):
        return None
    logs = [math.log(abs(c.numerator)) - math.log(c.denominator) if c else -np.inf for c in chosen]
    inputs = as_coefficients([logs], [[(c > 0) - (c < 0) for c in chosen]])
    return normalised(inputs) if row.is_normalised else inputs
