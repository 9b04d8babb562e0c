"""Our own model for the rank, from smoothed sums of the a_n below 10,000.

    python launch.py --config=configs/compact_rank.py[:quick]

It trains on every decade of Cremona's tables, split by twist family, in a few minutes on two cores.
docs/compact.md has its scores.
"""

from ml_collections import ConfigDict

from arithjax.configs import compact, rank
from arithjax.curves.cremona import MAX_CONDUCTOR
from arithjax.experiments.protocols import apply_variant
from arithjax.runs.settings import SUPERVISED_EPOCHS

QUICK = {"data_fraction": 0.2, "num_epochs": 8}


def get_config(variant: str = "") -> ConfigDict:
    config = compact.use_compact_model(rank.get_config())
    config.num_primes = 1229
    config.data = "decades:classes=20000"
    config.max_conductor = MAX_CONDUCTOR
    config.include_cm = True
    config.max_rank = 3  # The tables have one class of higher rank.
    config.symmetry = True
    config.moduli = ()
    config.max_discriminant = 0
    config.num_scales = 32
    config.doubtful_primes = 4
    config.num_epochs = SUPERVISED_EPOCHS
    return apply_variant(config, variant, quick=QUICK)
