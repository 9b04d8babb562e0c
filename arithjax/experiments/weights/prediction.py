"""A run's models applied to a user's series."""

import logging
import math
from collections.abc import Iterable
from fractions import Fraction
from pathlib import Path
from typing import Any

import numpy as np

from arithjax.errors import InputError
from arithjax.experiments import run_folder
from arithjax.experiments.weights.data import Coefficients
from arithjax.experiments.weights.familiarity import relative_distance
from arithjax.experiments.weights.regressor import Regressor
from arithjax.experiments.weights.rows import ROWS, EtaPowers, Row, ThetaProducts, select_rows
from arithjax.experiments.weights.run import FIT, TRAINING_DATA, fit_folder
from arithjax.experiments.weights.selection import eta_positions
from arithjax.rationals import as_rationals

logger = logging.getLogger("arithjax")


def predict_weight(
    run_dir: str | Path, coefficients: Iterable[Any], rows: str | None = None
) -> list[dict[str, Any]]:
    """The answer of each trained row's model, with the rows nearest to the series first.

    ``weight`` is the true weight, which in Table 2 is the paper's label plus 2. It means little
    where ``outside_training`` is set. ``rows``, such as "T1,T3.2", narrows the models.
    """
    run_dir, series = Path(run_dir), as_rationals(coefficients)
    config = run_folder.read_config(run_dir)
    if config.experiment != "weights":
        raise InputError(f"The run in {run_dir} takes curves or traces, not a series.")
    folders = {
        name: folder
        for name in (select_rows(rows) if rows else ROWS)
        if ((folder := fit_folder(run_dir, name, config.split)) / FIT).is_file()
    }
    if not folders:
        raise InputError(
            f"{run_dir} has not trained {rows or 'any row'} yet. Run its config first."
        )
    answers = []
    for name, folder in folders.items():
        if (inputs := _inputs(ROWS[name], series)) is None:
            continue
        kept = run_folder.read_arrays(folder / TRAINING_DATA)
        regressor = Regressor(config, ROWS[name], kept)
        variables = regressor.restore(inputs, folder / run_folder.CHECKPOINTS)
        output = regressor.outputs(variables, inputs)
        label, distance = regressor.answers(output)[0], relative_distance(kept, inputs)[0]
        is_in_range = kept["labels"].min() - 0.25 <= label <= kept["labels"].max() + 0.25
        answers.append(
            {
                "row": name,
                "weight": float(label + ROWS[name].label_shift),
                "unrounded_weight": float(output[0] + ROWS[name].label_shift),
                "outside_training": bool(distance > 1 or not is_in_range),
                "distance": float(f"{distance:.3g}"),
            }
        )
    if not answers:
        least = min(ROWS[name].recipe.num_coefficients for name in folders)
        raise InputError(
            f"The series has {len(series)} coefficients, which is too few for these models. They "
            f"read {least} or more, and those of Tables 3 to 6 count only the non-zero ones."
        )
    if all(answer["outside_training"] for answer in answers):
        logger.warning("The series is unlike all that these models saw. Try identify-series.")
    return sorted(answers, key=lambda answer: (answer["outside_training"], answer["distance"]))


def _inputs(row: Row, series: list[Fraction]) -> Coefficients | None:
    """The coefficients that the row's model reads, if the series has them."""
    recipe, nonzero = row.recipe, [i for i, c in enumerate(series) if c]
    if isinstance(recipe, ThetaProducts):
        positions = nonzero[: recipe.num_coefficients]
    else:
        offsets = list(range(recipe.num_coefficients))
        if isinstance(recipe, EtaPowers):
            offsets = eta_positions(recipe).tolist()
        positions = [first + offset for first in nonzero[:1] for offset in offsets]
    chosen = [series[i] for i in positions if i < len(series)]
    if len(chosen) < recipe.num_coefficients or not any(chosen):
        return None
    logs = [math.log(abs(c.numerator)) - math.log(c.denominator) if c else -np.inf for c in chosen]
    inputs = Coefficients(np.array([logs]), np.array([[(c > 0) - (c < 0) for c in chosen]]))
    return inputs.normalised() if row.is_normalised else inputs
