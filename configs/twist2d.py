"""Sections 3.2 and 4.2: a 2d CNN tells elliptic curves from Sato–Tate noise by their twist fields.

    python launch.py --config=configs/twist2d.py          the sound protocol: days on two cores
    python launch.py --config=configs/twist2d.py:paper    the paper's own, whose split leaks
    python launch.py --config=configs/twist2d.py:quick    a reduced run of about two minutes

The paper reports an F1 near 0.80. The quick run reaches a ROC AUC near 0.8.
docs/configs.md describes every field.
"""

from ml_collections import ConfigDict

from arithjax.experiments.protocols import PAPER_PROTOCOL, SOUND_PROTOCOL, apply_variant

PAPER = PAPER_PROTOCOL | {"calibration_batches": 0}
QUICK = {
    "num_primes": 32,
    "data_fraction": 0.15,
    "num_epochs": 2,
    "batch_size": 64,
    "max_saliency_curves": 1000,
}


def get_config(variant: str = "") -> ConfigDict:
    config = ConfigDict(SOUND_PROTOCOL)
    config.experiment = "discrimination"
    config.seed = 0

    config.data = "cremona"
    config.weight = 0  # That of the data.
    config.group_column = ""
    config.split_column = ""
    config.num_primes = 100  # N: the field has as many characters as primes.
    config.min_conductor = 1
    config.max_conductor = 9_999
    config.data_fraction = 1.0
    config.fakes_per_curve = 500_000 / 64_225

    config.model = "twist2d"
    config.multipliers = "characters"
    config.channels = (64, 128, 256, 512, 512)
    config.dropout_rate = 0.5
    config.dtype = "float32"
    config.tuned = True

    config.num_epochs = 100
    config.batch_size = 256
    config.learning_rate = 1e-3
    config.positive_weight = 3.0
    config.calibration_batches = 32
    config.checkpoint_seconds = 300.0
    config.max_saliency_curves = 100_000
    return apply_variant(config, variant, paper=PAPER, quick=QUICK)
