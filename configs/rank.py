"""Section 4.4: the 2d CNN predicts rank 0, 1 or 2 from a curve's twist field.

    python launch.py --config=configs/rank.py[:paper|:quick]

The full run takes some hours on two cores. The paper's accuracy approaches 100%.
"""

from ml_collections import ConfigDict

from arithjax.configs import supervised, twist2d
from arithjax.experiments.protocols import apply_variant

QUICK = twist2d.QUICK | {"data_fraction": 1.0}


def get_config(variant: str = "") -> ConfigDict:
    config = supervised.use_a_column(twist2d.get_config(), "rank")
    config.max_rank = 2  # Curves of higher rank are left out, and counted in the report.
    return apply_variant(config, variant, paper=twist2d.PAPER, quick=QUICK)
