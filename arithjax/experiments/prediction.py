"""A saved model applied to new traces."""

import logging
from pathlib import Path
from typing import Any

import jax
import numpy as np
from ml_collections import ConfigDict

from arithjax.errors import InputError
from arithjax.experiments import run_folder
from arithjax.experiments.curve_data import conductor_ranges
from arithjax.experiments.learners import make_learner
from arithjax.experiments.own_models import BUILT_IN_MODELS, OWN_MODELS
from arithjax.lfunctions.kind import checked_traces
from arithjax.training.task import Examples
from arithjax.training.trainer import trained_variables

logger = logging.getLogger("arithjax")


def model_config(run_dir: Path) -> ConfigDict:
    """The config of a run that holds one model."""
    config = run_folder.read_config(run_dir)
    if config.experiment == "audit":
        raise InputError(f"An audit has a model for each arm. Name a folder in {run_dir}/arms.")
    if config.experiment != "weights" and config.model not in (*BUILT_IN_MODELS, *OWN_MODELS):
        raise InputError(
            f"The model {config.model} is not built in. Call register_model first, or give "
            "--config with the file that does."
        )
    return config


def predict_traces(run_dir: str | Path, traces: Any) -> dict[str, np.ndarray]:
    """Named columns of the model's verdict on each row of traces (rows, primes).

    A rank model gives ``rank`` and a probability for each rank. Any other gives ``prediction``
    ("curve" or "fake"), ``probability_curve`` and ``logit``. Surplus primes are ignored.
    """
    run_dir = Path(run_dir)
    config = model_config(run_dir)
    if config.experiment == "weights":
        raise InputError(f"The run in {run_dir} takes a series. Use predict_weight.")
    traces = checked_traces(traces)
    if traces.shape[1] < config.num_primes:
        raise InputError(
            f"The model reads the first {config.num_primes} primes, but the rows have only "
            f"{traces.shape[1]} traces. Give more, or give the curves themselves."
        )
    traces = traces[:, : config.num_primes].astype(np.int16)
    learner = make_learner(config, config.batch_size)
    sample = Examples(learner.encode(traces[:1]), np.zeros(1, np.int8))
    variables = trained_variables(
        learner.task, sample, learner.schedule, run_dir / run_folder.CHECKPOINTS
    )
    logits = learner.logits(variables, traces)
    if not run_folder.is_finished(run_dir, config):
        logger.warning("The run has not finished, so this is its latest checkpoint's verdict.")
    spans = ", ".join(f"{low:,} to {high:,}" for low, high in conductor_ranges(config))
    logger.info("The model was trained on conductors %s. Its answers are not proofs.", spans)

    if config.experiment == "rank":
        chances = np.asarray(jax.nn.softmax(logits)).T
        return {"rank": logits.argmax(1)} | {f"probability_{r}": p for r, p in enumerate(chances)}
    return {
        "prediction": np.where(logits[:, 0] > 0, "curve", "fake"),
        "probability_curve": np.asarray(jax.nn.sigmoid(logits[:, 0])),
        "logit": logits[:, 0],
    }
