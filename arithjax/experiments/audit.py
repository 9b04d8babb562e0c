"""Why does F1 level off near 0.80? One network and five baselines, under several protocols."""

import logging
from collections.abc import Callable
from pathlib import Path
from typing import Any

from ml_collections import ConfigDict

from arithjax.experiments import run_folder
from arithjax.experiments.baselines import BASELINES
from arithjax.experiments.curve_data import discrimination_examples, discrimination_splits
from arithjax.experiments.outcome import Outcome, describe_data
from arithjax.experiments.protocols import ARMS
from arithjax.experiments.scores import binary_score

logger = logging.getLogger("arithjax")


def run_audit(
    config: ConfigDict, workdir: Path, run: Callable[[ConfigDict, Path], dict[str, Any]]
) -> Outcome:
    """``run`` trains an arm's network, in a run folder of its own."""
    paper_curves = len(discrimination_splits(arm_config(config, "paper"))["train"].curves)
    arms = {}
    for name in config.arms:
        logger.info("Arm %s.", name)
        own = arm_config(config, name)
        arms[name] = _without_network(own)
        if config.train_networks:
            # Equal budgets: a smaller training split gets more epochs.
            scale = paper_curves / arms[name]["curves"]["train"]
            own.num_epochs = max(round(config.num_epochs * scale), 1)
            arms[name]["network"] = run(own, workdir / run_folder.ARMS / name)

    first = arms[config.arms[0]]
    headline = {key: first.get("network", {}).get(key) for key in ("examples_per_second", "test")}
    return Outcome({"data": first["data"], **headline, "arms": arms}, {})


def arm_config(config: ConfigDict, name: str) -> ConfigDict:
    fields = {k: v for k, v in config.items() if k not in ("arms", "train_networks")}
    return ConfigDict(fields | ARMS[name] | {"experiment": "discrimination"})


def _without_network(config: ConfigDict) -> dict[str, Any]:
    splits = discrimination_splits(config)
    examples = discrimination_examples(config, splits)
    test, families = examples["test"], splits["test"].curves.twist_families
    return {
        "protocol": {field: config[field] for field in ARMS["sound"]},
        **describe_data(splits, examples),
        "baselines": {
            name: binary_score(
                test.labels, fit(examples["train"], test.rows, config.seed), families
            )
            for name, fit in BASELINES.items()
        },
    }
