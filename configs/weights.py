"""Tables 1 to 6 of the second paper: a network predicts a form's weight from its coefficients.

    python launch.py --config=configs/weights.py          our model: 48 rows, CHL, extrapolation
    python launch.py --config=configs/weights.py:paper    Net1 and Net2, as in the paper
    python launch.py --config=configs/weights.py:quick    the first row of each table
    python launch.py --config=configs/weights.py --config.rows=T1,T3.2

On one core the first takes under half an hour, and :paper about 40 minutes. docs/weights.md has the
fields and the results.
"""

from ml_collections import ConfigDict

from arithjax.experiments.protocols import apply_variant

TABLES = "T1,T2,T3,T4,T5,T6"
PAPER = {
    "rows": TABLES,
    "extrapolation_rows": "",
    "split": "random",
    "model": "paper",
    "round_to_half": False,
    "num_epochs": 1000,
    "patience": 150,
    "batch_size": 64,
    "learning_rate": 1e-3,
}
QUICK = {"rows": "T1.1,T2.1,T3.1,T4.1,T5.1,T6.1", "extrapolation_rows": ""}


def get_config(variant: str = "") -> ConfigDict:
    config = ConfigDict()
    config.experiment = "weights"
    config.seed = 0

    config.rows = f"{TABLES},CHL"
    config.extrapolation_rows = "T1.1,T2.1,T3.1,T3.7,T4.2,T5.4"
    config.split = "magnitudes"

    config.model = "weight_net"
    config.whitening = 0.45
    config.width = 64
    config.depth = 4
    config.round_to_half = True
    config.dtype = "float32"

    config.num_epochs = 300
    config.min_epoch_size = 4096
    config.patience = 0
    config.batch_size = 128
    config.learning_rate = 4e-3
    config.checkpoint_seconds = 300.0
    return apply_variant(config, variant, paper=PAPER, quick=QUICK)
