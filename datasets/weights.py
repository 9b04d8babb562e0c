"""The forms of each row of the second paper's tables."""

from typing import Any

import numpy as np

from arithjax.configs import weights
from arithjax.data.forms.rows import ROWS, select_rows
from arithjax.data.forms.table import load_forms, split_forms
from arithjax.datasets.builder import Builder, Columns, DataConfig, vector
from arithjax.errors import InputError
from arithjax.runs.settings import Settings


def _config(row: str, variant: str) -> DataConfig:
    experiment = weights.get_config(variant)
    experiment.rows = row
    split = "at random, as in the paper" if variant else "with equal |c| on one side"
    description = f"{ROWS[row].description}. Split 75:15:10 {split}."
    name = f"{row}_{variant}" if variant else row
    return DataConfig(name, description=description, experiment=experiment)


class ModularWeights(Builder):
    """Fourier coefficients as log |c| and sign, with the true weight and the paper's label."""

    BUILDER_CONFIGS = tuple(_config(row, variant) for variant in ("", "paper") for row in ROWS)
    CITATION = "@misc{forms, title = {Machine learning automorphic forms for black holes}}"
    LICENCE = "Computed from the forms' definitions. It holds no one else's data."

    def features(self, settings: Settings) -> dict[str, Any]:
        length = ROWS[_row(settings)].recipe.num_coefficients
        return {
            "name": np.str_,
            "weight": np.float32,
            "label": np.float32,
            "log_magnitudes": vector(length, np.float64),
            "signs": vector(length, np.int8),
        }

    def splits(self, settings: Settings) -> dict[str, Columns]:
        splits = split_forms(load_forms(_row(settings)), settings.split, settings.seed)
        return {
            split: {
                "name": forms.names,
                **forms.columns,
                "log_magnitudes": forms.rows["log_magnitude"],
                "signs": forms.rows["sign"],
            }
            for split, forms in splits.items()
        }


def _row(settings: Settings) -> str:
    if len(rows := select_rows(settings.rows)) != 1:
        raise InputError(f"A data set holds one row, such as T3.1, not {settings.rows}.")
    return rows[0]
