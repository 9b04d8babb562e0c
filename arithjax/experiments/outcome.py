"""What an experiment returns, and the parts that all experiments on curves fill in alike."""

from typing import Any, NamedTuple

import numpy as np
from ml_collections import ConfigDict

from arithjax.experiments.curve_data import CurveSet
from arithjax.experiments.leakage import leakage
from arithjax.experiments.learners import Learner, watched_split
from arithjax.experiments.reliance import reliance
from arithjax.experiments.splits import seeded_uniform
from arithjax.training.evaluation import make_saliency
from arithjax.training.task import Examples
from arithjax.training.trainer import Trained


class Outcome(NamedTuple):
    """The entries of results.json, and the saliency maps by name."""

    results: dict[str, Any]
    saliency: dict[str, np.ndarray]


def describe_data(splits: dict[str, CurveSet], examples: dict[str, Examples]) -> dict[str, Any]:
    """The size of each split, and how much of the test split leaks."""
    return {
        "data": {name: len(split.labels) for name, split in examples.items()},
        "curves": {name: len(split.curves) for name, split in splits.items()},
        "leakage": leakage(splits["train"].curves, splits["test"].curves),
    }


def explain(
    config: ConfigDict,
    learner: Learner,
    trained: Trained,
    splits: dict[str, CurveSet],
    examples: dict[str, Examples],
) -> Outcome:
    """The data's sizes and leakage, the course of training, and what the model looks at."""
    results = {
        **describe_data(splits, examples),
        "examples_per_second": trained.examples_per_second,
        "history": trained.history,
    }
    if learner.features:
        watched = examples[watched_split(examples)]
        results["reliance"] = reliance(learner, learner.features, trained.variables, watched)
    if learner.features or not config.max_saliency_curves:
        return Outcome(results, {})

    # As in the paper, the mean runs over the real curves of every split.
    names = np.concatenate([split.curves.labels for split in splits.values()])
    chosen = np.argsort(seeded_uniform(names, config.seed, "saliency"))[
        : config.max_saliency_curves
    ]
    ranks = np.concatenate([split.curves.ranks for split in splits.values()])[chosen]
    traces = np.concatenate([split.traces for split in splits.values()])[chosen]
    subsets = {"all": ranks >= 0} | {f"rank_{rank}": ranks == rank for rank in np.unique(ranks)}
    masks = np.stack(list(subsets.values()), axis=1)
    maps = make_saliency(learner.task, traces, config.batch_size, masks)(trained.variables)
    maps = np.atleast_3d(maps)  # A user's own model reads bare traces, with no channel axis.
    results["saliency_curves"] = {name: int(mask.sum()) for name, mask in subsets.items()}
    return Outcome(results, dict(zip(subsets, maps, strict=True)))
