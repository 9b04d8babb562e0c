"""Section 4.3: the 2d CNN on curves of larger conductor than any it trained on.

    python launch.py --config=configs/transfer.py[:paper|:quick]
    python launch.py --config=configs/transfer.py --config.source_run=runs/twist2d

The first trains as twist2d does. The second takes a finished run's model and settings. Each range
is scored without the twists of curves that training saw, and with them, as the paper does.
"""

from ml_collections import ConfigDict

from arithjax.configs import twist2d
from arithjax.experiments.protocols import apply_variant

RANGES = ((10_000, 20_000), (100_000, 110_000))
QUICK = twist2d.QUICK | {"transfer_fraction": 0.05, "max_saliency_curves": 0}


def get_config(variant: str = "") -> ConfigDict:
    config = twist2d.get_config()
    config.transfer_ranges = RANGES
    config.transfer_fraction = 1.0
    config.source_run = ""
    config.max_saliency_curves = 0
    return apply_variant(config, variant, paper=twist2d.PAPER, quick=QUICK)
