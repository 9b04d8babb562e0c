"""Why does the paper's F1 level off near 0.80? Its network beside baselines, in seven arms.

    python launch.py --config=configs/audit.py[:quick]
    python launch.py --config=configs/audit.py --config.train_networks=False    baselines only

The arms vary the split, the null model and the characters. Each trains on as many examples as the
paper's arm sees in num_epochs, so the full audit costs seven twist2d runs.
"""

from ml_collections import ConfigDict

from arithjax.configs import twist2d
from arithjax.experiments.protocols import ARMS, apply_variant

QUICK = twist2d.QUICK | {
    "channels": (16, 32, 64, 128, 128),
    "data_fraction": 0.03,
    "max_saliency_curves": 0,
}


def get_config(variant: str = "") -> ConfigDict:
    config = twist2d.get_config()
    for field in ARMS["sound"]:  # Each arm sets these.
        del config[field]
    config.experiment = "audit"
    config.arms = tuple(ARMS)
    config.train_networks = True
    config.max_saliency_curves = 0
    return apply_variant(config, variant, quick=QUICK)
