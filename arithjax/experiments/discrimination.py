"""Sections 4.1 to 4.3: telling the traces of elliptic curves from fakes."""

import logging
from pathlib import Path
from typing import Any

import numpy as np
from ml_collections import ConfigDict

from arithjax.curves.cremona import Curves, concatenate
from arithjax.experiments.curve_data import (
    CurveSet,
    against_fakes,
    discrimination_examples,
    discrimination_splits,
    load_curves,
)
from arithjax.experiments.leakage import look_up, shares_with
from arithjax.experiments.learners import Learner, make_learner
from arithjax.experiments.outcome import Outcome, explain
from arithjax.experiments.run_folder import CHECKPOINTS
from arithjax.experiments.scores import Score, as_test_results, binary_score, recall_score
from arithjax.training.task import Variables

logger = logging.getLogger("arithjax")


def run_discrimination(config: ConfigDict, workdir: Path) -> Outcome:
    splits = discrimination_splits(config)
    examples = discrimination_examples(config, splits)
    sizes = (f"{n} {len(splits[n].curves):,} of {len(e.labels):,}" for n, e in examples.items())
    logger.info("Curves among the examples: %s.", ", ".join(sizes))
    larger = {
        f"{low}-{high}": load_curves(config, [(low, high)], config.transfer_fraction)
        for low, high in config.get("transfer_ranges", ())
    }
    learner = make_learner(config, len(examples["train"].labels))
    trained = learner.fit(examples, workdir / CHECKPOINTS)

    test, test_curves = examples["test"], splits["test"].curves
    logits = learner.logits(trained.variables, test.rows)[:, 0]
    results, saliency = explain(config, learner, trained, splits, examples)
    results |= as_test_results(binary_score(test.labels, logits, test_curves.twist_families))
    remembered = look_up(splits["train"].traces, test.rows)
    results["lookup_table"] = binary_score(test.labels, remembered, test_curves.twist_families)
    found = logits[test.labels == 1] > 0
    results["recall_by_relative"] = _recall_by_relative(found, splits["train"].curves, test_curves)
    if larger:
        seen = concatenate([split.curves for name, split in splits.items() if name != "test"])
        results["transfer"] = {
            span: _transfer(config, learner, trained.variables, seen, data, span)
            for span, data in larger.items()
        }
    return Outcome(results, saliency)


def _recall_by_relative(found: np.ndarray, train: Curves, test: Curves) -> dict[str, Score]:
    """Recall by a test curve's closest relative in training.

    Curves with twins also have isogenies, whose congruences make them easier to find. So the
    curves with no twin in training are shown a second time, by whether they have an isogeny.
    """
    twin = shares_with(test, train, "isogeny_classes")
    twist = shares_with(test, train, "twist_families")
    subsets = {
        "twin": twin,
        "no_twin": ~twin,
        "twist_only": twist & ~twin,
        "no_relative": ~twist,
        "no_twin_with_isogeny": ~twin & (test.class_sizes > 1),
        "no_twin_without_isogeny": ~twin & (test.class_sizes == 1),
    }
    return {name: recall_score(found[m], test.twist_families[m]) for name, m in subsets.items()}


def _transfer(
    config: ConfigDict,
    learner: Learner,
    variables: Variables,
    seen: Curves,
    data: CurveSet,
    span: str,
) -> dict[str, Any]:
    """The score on a range without the twists of seen curves, and with them."""
    logger.info("Scoring conductors %s.", span)
    is_twist = shares_with(data.curves, seen, "twist_families")
    parts = {}
    for name, mask in (("new", ~is_twist), ("twists", is_twist)):
        if mask.any():
            rows, labels = against_fakes(config, data.traces[mask], f"{name} {span}")
            logits = learner.logits(variables, rows)[:, 0]
            parts[name] = (labels, logits, data.curves.twist_families[mask])
    together = binary_score(
        *(np.concatenate(arrays) for arrays in zip(*parts.values(), strict=True))
    )
    without = binary_score(*parts["new"]) if "new" in parts else {}
    return without | {
        "curves": int((~is_twist).sum()),
        "with_twists": together | {"curves": len(is_twist)},
    }
