"""Train a model for each chosen row. A fit that has finished is never repeated."""

import logging
from pathlib import Path
from typing import Any

import numpy as np
from ml_collections import ConfigDict

from arithjax.experiments import run_folder
from arithjax.experiments.weights.baselines import baseline_errors, error_percent
from arithjax.experiments.weights.data import Forms, load_forms, split_forms
from arithjax.experiments.weights.familiarity import describe_neighbourhood
from arithjax.experiments.weights.regressor import Regressor, describe_training_data
from arithjax.experiments.weights.rows import ROWS, ThetaProducts, select_rows
from arithjax.training.hosts import on_first_host
from arithjax.training.task import Examples

logger = logging.getLogger("arithjax")

FIT = "fit.json"
TRAINING_DATA = "training_data.npz"


def fit_folder(workdir: Path, name: str, split: str) -> Path:
    return workdir / run_folder.ROWS / name / split


def run_weights(config: ConfigDict, workdir: Path) -> dict[str, Any]:
    """The entries of results.json."""
    entries = {name: _run_row(config, workdir, name) for name in select_rows(config.rows)}
    sizes = [entry["data"] for entry in entries.values()]
    speeds = [entry["examples_per_second"] for entry in entries.values()]
    errors = [entry["error_percent"] for entry in entries.values()]
    return {
        "data": {split: sum(size[split] for size in sizes) for split in sizes[0]},
        "examples_per_second": float(np.median(speeds)),
        "test": {"mean_error_percent": float(np.mean(errors))},
        "rows": {name: entry for name, entry in entries.items() if name.startswith("T")},
        "chl": {name: entry for name, entry in entries.items() if name.startswith("CHL")},
    }


def _run_row(config: ConfigDict, workdir: Path, name: str) -> dict[str, Any]:
    row, forms = ROWS[name], load_forms(name)

    def fit(split: str) -> dict[str, Any]:
        return _fit(config, fit_folder(workdir, name, split), name, forms, split)

    own = fit(config.split)
    entry = {
        "description": row.description,
        "size": len(forms.names),
        "paper_size": row.paper_size,
        "paper_error_percent": row.paper_error_percent,
        "is_papers_data": not getattr(row.recipe, "sample_size", 0),
        **own,
    }
    ours, papers = (split_forms(forms, split, config.seed) for split in (config.split, "random"))
    on_papers = own if all(np.array_equal(ours[k], papers[k]) for k in ours) else fit("random")
    entry["error_percent_paper_split"] = on_papers["error_percent"]
    entry["unrounded_error_percent_paper_split"] = on_papers["unrounded_error_percent"]
    if name in select_rows(config.extrapolation_rows):
        splits = ["larger_weights", *["powers"] * isinstance(row.recipe, ThetaProducts)]
        entry["extrapolation"] = {split: fit(split) for split in splits}
    logger.info(
        "%s: %s forms, error %.3g%% (unrounded %.3g%%, the paper's %g%%).",
        name,
        f"{entry['size']:,}",
        *(entry[f"{kind}error_percent"] for kind in ("", "unrounded_", "paper_")),
    )
    return entry


def _fit(config: ConfigDict, folder: Path, name: str, forms: Forms, split: str) -> dict[str, Any]:
    done = on_first_host(lambda: (folder / FIT).is_file() and run_folder.read_json(folder / FIT))
    if done and done["num_epochs"] == config.num_epochs:
        return done
    masks = split_forms(forms, split, config.seed)
    splits = {k: Examples(forms.coefficients.where(m), forms.labels[m]) for k, m in masks.items()}
    train, validation, test = splits.values()
    regressor = Regressor(config, ROWS[name], describe_training_data(config, *train))
    kept = regressor.training_data | describe_neighbourhood(train.rows, validation.rows)
    run_folder.write_arrays(folder / TRAINING_DATA, kept)

    trained = regressor.fit(splits, folder / run_folder.CHECKPOINTS)
    outputs = regressor.outputs(trained.variables, test.rows)
    losses = [(entry["validation"]["loss"], entry["train"]["loss"]) for entry in trained.history]
    validation_loss, training_loss = min(losses) if config.patience else losses[-1]
    result = {
        "error_percent": error_percent(regressor.answers(outputs), test.labels),
        "unrounded_error_percent": error_percent(outputs, test.labels),
        "baselines": baseline_errors(ROWS[name], splits),
        "data": {part: len(examples.labels) for part, examples in splits.items()},
        "num_epochs": config.num_epochs,
        "epochs_trained": len(trained.history),
        "training_loss": training_loss,
        "validation_loss": validation_loss,
        "examples_per_second": trained.examples_per_second,
        "test_labels": test.labels.tolist(),
        "test_outputs": outputs.round(6).tolist(),
        "saliency": regressor.saliency(trained.variables, test.rows).tolist(),
    }
    run_folder.write_json(folder / FIT, result)
    return result
