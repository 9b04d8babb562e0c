"""Filling the data cache, so that a machine without PARI or FLINT can train."""

from ml_collections import ConfigDict

from arithjax.experiments.config_checks import check_config
from arithjax.experiments.curve_data import conductor_ranges, load_curves, transfer_curves
from arithjax.experiments.run import resolved_config
from arithjax.experiments.weights.data import load_forms
from arithjax.experiments.weights.rows import select_rows


def prepare_data(config: ConfigDict) -> None:
    config = resolved_config(config)
    check_config(config)
    if config.experiment == "weights":
        for name in select_rows(config.rows):
            load_forms(name)
    elif config.experiment == "audit":
        from arithjax.experiments.audit import arm_config

        for name in {"paper", *config.arms}:  # The paper's arm sets every arm's budget.
            prepare_data(arm_config(config, name))
    else:
        load_curves(config, conductor_ranges(config), config.data_fraction)
        transfer_curves(config)
