"""Which inputs a compact model relies on, by permutation."""

import numpy as np

from arithjax.experiments.features import Features
from arithjax.experiments.learners import Learner
from arithjax.training.evaluation import predict
from arithjax.training.task import Examples, Variables

NOTHING = "nothing"


def reliance(
    learner: Learner, features: Features, variables: Variables, examples: Examples
) -> dict[str, dict[str, float]]:
    """The metrics with each group of features in turn shuffled among the examples."""
    task, rows = learner.task, features.encode(examples.rows)
    order = np.random.default_rng(learner.schedule.seed).permutation(len(rows))
    metrics = {}
    for group, columns in ({NOTHING: slice(0)} | features.columns).items():
        shuffled = rows.copy()
        shuffled[:, columns] = rows[order, columns]
        outputs = predict(task, variables, shuffled, learner.schedule.batch_size)
        metrics[group] = task.objective.metrics(task.objective.tally(outputs, examples.labels))
    return metrics
