"""Sections 4.1 to 4.3: telling the traces of elliptic curves from fakes."""

import logging
from pathlib import Path
from typing import Any

import numpy as np
from ml_collections import ConfigDict

from arithjax.curves.cremona import Curves
from arithjax.experiments.curve_data import (
    CurveSet,
    discrimination_examples,
    discrimination_splits,
    transfer_curves,
    transfer_parts,
)
from arithjax.experiments.leakage import look_up, shares_with
from arithjax.experiments.learners import Learner, make_learner
from arithjax.experiments.outcome import Outcome, explain
from arithjax.experiments.run_folder import CHECKPOINTS
from arithjax.experiments.scores import Score, as_test_results, binary_score, recall_score
from arithjax.training.task import Examples, Variables

logger = logging.getLogger("arithjax")


def run_discrimination(config: ConfigDict, workdir: Path) -> Outcome:
    splits = discrimination_splits(config)
    examples = discrimination_examples(config, splits)
    sizes = (f"{n} {len(splits[n].curves):,} of {len(e.labels):,}" for n, e in examples.items())
    logger.info("Curves among the examples: %s.", ", ".join(sizes))
    larger = transfer_curves(config)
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
    for span, data in larger.items():
        logger.info("Scoring conductors %s.", span)
        parts = transfer_parts(config, splits, data, span)
        results.setdefault("transfer", {})[span] = _transfer(learner, trained.variables, parts)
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
    learner: Learner, variables: Variables, parts: dict[str, tuple[CurveSet, Examples]]
) -> dict[str, Any]:
    """The score on a range without the twists of seen curves, and with them."""
    scored = {
        name: (labels, learner.logits(variables, rows)[:, 0], data.curves.twist_families)
        for name, (data, (rows, labels)) in parts.items()
    }
    together = binary_score(*map(np.concatenate, zip(*scored.values(), strict=True)))
    without = binary_score(*scored["new"]) if "new" in parts else {}
    counts = {name: len(data.curves) for name, (data, _) in parts.items()}
    return without | {
        "curves": counts.get("new", 0),
        "with_twists": together | {"curves": sum(counts.values())},
    }
