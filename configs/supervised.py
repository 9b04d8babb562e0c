"""Learn any column of a table of curves from their traces: classes, or a real number.

    python launch.py --config=configs/supervised.py --config.data=curves.csv --config.target=sha
    python launch.py --config=configs/supervised.py:quick --config.target=root_number
    python launch.py --config=configs/supervised.py --config.data=stein_watkins

Relatives stay on one side of the split, and no row is dropped. On two cores it takes half a minute
for 25,000 curves. docs/tutorial.md walks through it, and docs/sources.md lists the data.
"""

from ml_collections import ConfigDict

from arithjax.configs import compact, twist2d
from arithjax.experiments.protocols import apply_variant
from arithjax.runs.settings import SUPERVISED_EPOCHS

QUICK = {"num_epochs": 4}


def use_a_column(config: ConfigDict, target: str) -> ConfigDict:
    """Replace the fields about fakes by those about a target column."""
    del config.null_model, config.fakes_per_curve, config.positive_weight
    config.experiment = "supervised"
    config.target = target
    config.target_type = "auto"
    config.min_class_size = 1
    config.extra_ranges = ()
    return config


def get_config(variant: str = "") -> ConfigDict:
    config = use_a_column(twist2d.get_config(), "rank")
    config.update(compact.FIELDS)  # The CNNs' fields stay, so that model alone can change.
    config.max_discriminant = 0
    config.num_primes = 0  # As many as suit the model and the data.
    config.max_conductor = 0  # As far as the source usually goes.
    config.one_curve_per_class = False
    config.include_cm = True

    config.num_epochs = SUPERVISED_EPOCHS
    config.min_epoch_size = 8192
    config.patience = 20
    config.max_saliency_curves = 2000
    return apply_variant(config, variant, quick=QUICK)
