"""Section 4.4: predicting a curve's rank from its traces."""

import logging
from pathlib import Path

from ml_collections import ConfigDict

from arithjax.experiments.curve_data import conductor_ranges, rank_splits
from arithjax.experiments.learners import make_learner
from arithjax.experiments.outcome import Outcome, explain
from arithjax.experiments.run_folder import CHECKPOINTS
from arithjax.experiments.scores import as_test_results, class_score
from arithjax.training.task import Examples

logger = logging.getLogger("arithjax")


def run_rank(config: ConfigDict, workdir: Path) -> Outcome:
    splits, left_out = rank_splits(config)
    examples = {name: Examples(split.traces, split.curves.ranks) for name, split in splits.items()}
    logger.info("Curves: %s.", ", ".join(f"{n} {len(e.labels):,}" for n, e in examples.items()))
    learner = make_learner(config, len(examples["train"].labels))
    trained = learner.fit(examples, workdir / CHECKPOINTS)

    test = splits["test"].curves
    logits = learner.logits(trained.variables, splits["test"].traces)
    results, saliency = explain(config, learner, trained, splits, examples)
    results |= as_test_results(class_score(test.ranks, logits, test.twist_families))
    results["curves_above_max_rank"] = left_out
    results["test_by_range"] = {
        f"{low}-{high}": class_score(test.ranks[m], logits[m], test.twist_families[m])
        | {"curves": int(m.sum())}
        for low, high in conductor_ranges(config)
        if (m := (low <= test.conductors) & (test.conductors <= high)).any()
    }
    return Outcome(results, saliency)
