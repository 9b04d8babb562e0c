"""Section 4.1: the 1d CNN of Table 1 tells curves from noise by their untwisted traces.

    python launch.py --config=configs/traces1d.py[:paper|:quick]

The full run takes some hours on two cores. The paper finds it weaker than the 2d CNN.
"""

from ml_collections import ConfigDict

from arithjax.configs import twist2d
from arithjax.experiments.protocols import apply_variant

QUICK = twist2d.QUICK | {"num_primes": 100, "num_epochs": 4}


def get_config(variant: str = "") -> ConfigDict:
    config = twist2d.get_config()
    config.model = "traces1d"
    del config.multipliers
    return apply_variant(config, variant, paper=twist2d.PAPER, quick=QUICK)
