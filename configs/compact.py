"""Our own model for curves against noise: a small network over arithmetic features of 100 traces.

    python launch.py --config=configs/compact.py[:quick]
    python launch.py --config=configs/compact.py --config.null_model=random_signs

It trains on conductors from 11 to 10¹², under the sound protocol, in a few minutes on two cores.
docs/compact.md has its scores.
"""

from ml_collections import ConfigDict

from arithjax.configs import transfer, twist2d
from arithjax.experiments.protocols import apply_variant

QUICK = {"data_fraction": 0.2, "transfer_fraction": 0.05}
FIELDS = {
    "model": "compact",
    "leading_traces": 8,
    "moduli": (2, 3, 4, 5, 7, 8),
    "max_discriminant": 2**17,
    "num_scales": 24,
    "doubtful_primes": 3,
    "trace_laws": False,
    "symmetry": False,
    "width": 64,
    "depth": 2,
    "learning_rate": 3e-3,
    "weight_decay": 0.05,
}


def use_compact_model(config: ConfigDict) -> ConfigDict:
    """Replace the CNN's fields by the compact model's."""
    del config.multipliers, config.channels, config.dropout_rate, config.tuned
    del config.calibration_batches, config.max_saliency_curves
    config.update(FIELDS)
    return config


def get_config(variant: str = "") -> ConfigDict:
    config = use_compact_model(twist2d.get_config())
    config.data = "decades"
    config.max_conductor = 0  # As far as the source usually goes, which is 10¹².
    config.trace_laws = True
    config.num_epochs = 5
    config.positive_weight = 1.0
    config.transfer_ranges = ((1, 9_999), *transfer.RANGES)
    config.transfer_fraction = 1.0
    return apply_variant(config, variant, quick=QUICK)
