"""A small problem for the real CNN and trainer. As a script it saves what it computes."""

import sys
from pathlib import Path

import jax
import numpy as np
import optax

from arithjax.models.affine_field import AffineField
from arithjax.models.cnn import ConvNet
from arithjax.training.classification import BinaryClassification
from arithjax.training.devices import DEVICE_AXIS
from arithjax.training.evaluation import make_saliency, predict
from arithjax.training.hosts import join_hosts
from arithjax.training.schedule import Schedule
from arithjax.training.task import Examples, Task
from arithjax.training.trainer import train

BATCH, SIZE = 16, 7
SLOPES, OFFSETS = np.random.default_rng(0).uniform(0.5, 1.5, (2, SIZE, SIZE, 2)).astype(np.float32)


def toy_task(optimiser=None, **model):
    # Adam would blow up the rounding noise in gradients that are truly 0.
    return Task(
        ConvNet(channels=(8, 8), hidden=16, axis_name=DEVICE_AXIS, **model),
        lambda rows: AffineField(rows, SLOPES, OFFSETS),
        BinaryClassification(3.0),
        optimiser or optax.sgd(0.05, momentum=0.9),
    )


def toy_examples(count, seed):
    rng = np.random.default_rng(seed)
    labels = rng.integers(2, size=count).astype(np.int8)
    return Examples(
        (rng.normal(size=(count, SIZE)) + 2 * labels[:, None]).astype(np.float32), labels
    )


TASK, TRAIN, TEST = toy_task(), toy_examples(70, 0), toy_examples(37, 1)


def fit(folder, num_epochs, task=TASK, examples=TRAIN, seed=0, **schedule):
    return train(
        task, examples, {"test": TEST}, Schedule(seed, num_epochs, BATCH, **schedule), folder
    )


def everything(folder, task):
    """Parameters, statistics, history, outputs and saliency after two epochs."""
    variables, history, _ = fit(folder, 2, task, calibration_batches=3)
    outputs = predict(task, variables, TEST.rows, BATCH)
    saliency = make_saliency(task, TEST.rows, BATCH, np.ones((37, 1), bool))(variables)
    return jax.tree.leaves((variables, history, outputs, saliency))


if __name__ == "__main__":
    if sys.argv[2:]:
        join_hosts(sys.argv[2], 2, int(sys.argv[3]))
    for tuned in (True, False):
        results = everything(Path(sys.argv[1], f"tuned={tuned}"), toy_task(tuned=tuned))
        name = f"{jax.device_count()} devices, host {jax.process_index()}, tuned={tuned}"
        np.savez(Path(sys.argv[1], name), *results)
