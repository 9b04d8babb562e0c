"""One model for one row of forms: fitting and scoring it, and applying it to a user's series."""

from collections.abc import Sequence
from fractions import Fraction
from pathlib import Path
from typing import Literal, NamedTuple

import numpy as np

from arithjax.cache import Arrays
from arithjax.data.forms.membership import read_by, weight_in_family
from arithjax.data.forms.rows import ROWS
from arithjax.data.splits import Splits
from arithjax.data.table import Table
from arithjax.encoders.envelope import envelope, fit_whitening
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


class Answer(NamedTuple):
    """A line of ``predict``. docs/weights.md says what each column means."""

    row: str
    prediction: float | Literal["unknown"]
    true_weight: float | None
    weight: float
    unrounded_weight: float
    outside_training: bool
    distance: float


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
    settings: Settings,
    name: str,
    forms: Table,
    folder: Path,
    model_file: str | None,
    every: Sequence[Sequence[Fraction]],
) -> list[Answer]:
    """The answers of a row's model for series that are long enough for it."""
    row = ROWS[name]
    inputs = np.concatenate([read_by(row, series) for series in every])
    kept = files.read_arrays(folder / _TRAINING_DATA) | {
        "is_normalised": np.array(row.is_normalised)
    }
    learner = form_learner(settings, kept)
    variables = learner.restore(folder, model_file, inputs)
    outputs = learner.outputs(variables, inputs)[:, 0].astype(float)
    weights = (answers(settings, kept["labels"], outputs) + row.label_shift).tolist()
    true_weights = [weight_in_family(row, forms, series) for series in every]
    return [
        Answer(
            row=name,
            prediction="unknown" if true_weight is None else weight,
            true_weight=true_weight,
            weight=weight,
            unrounded_weight=float(output + row.label_shift),
            outside_training=true_weight is None,
            distance=float(f"{distance:.3g}"),
        )
        for weight, true_weight, output, distance in zip(
            weights, true_weights, outputs, relative_distance(kept, inputs), strict=True
        )
    ]


def _training_data(settings: Settings, train: Examples, is_normalised: bool) -> Arrays:
    """All that a model takes from the training split, besides its parameters."""
    whitening = fit_whitening(envelope(train.rows), settings.whitening)
    return whitening._asdict() | {"labels": train.labels, "is_normalised": np.array(is_normalised)}
