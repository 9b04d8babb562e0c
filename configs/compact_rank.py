"""Our own model for the rank, from smoothed sums of the a_n below 10,000. One serves four ranges.

    python launch.py --config=configs/compact_rank.py[:quick]

It takes a few minutes on two cores, under the sound protocol. docs/results.md has its scores.
"""

from ml_collections import ConfigDict

from arithjax.configs import compact, rank
from arithjax.experiments.protocols import apply_variant

QUICK = {"data_fraction": 0.15, "num_epochs": 8}


def get_config(variant: str = "") -> ConfigDict:
    config = compact.use_compact_model(rank.get_config())
    config.num_primes = 1229
    config.extra_ranges = ((100_000, 110_000), (200_000, 210_000), (300_000, 310_000))
    config.max_rank = 3  # The highest in these ranges, so no curve is left out.
    config.moduli = ()
    config.max_discriminant = 0
    config.num_scales = 32
    config.doubtful_primes = 4
    config.num_epochs = 20
    return apply_variant(config, variant, quick=QUICK)
