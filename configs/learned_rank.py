"""The model behind `arithjax rank --method learned`, for conductors to 10³⁰ and ranks to 10.

    python launch.py --config=configs/learned_rank.py[:quick]

It draws curves, finds their ranks, and trains the model beside two baselines. That takes half an
hour on two cores, mostly for descents, which are cached. docs/learned_rank.md has its scores.
"""

from ml_collections import ConfigDict

from arithjax.experiments.protocols import apply_variant

QUICK = {"num_rounds": 1, "data_fraction": 0.5, "max_conductor": 10**20, "num_primes": 1229}


def get_config(variant: str = "") -> ConfigDict:
    config = ConfigDict()
    config.experiment = "learned_rank"
    config.data = "generated"
    config.seed = 0

    config.num_rounds = 8  # Each draws about 10,000 curves.
    config.data_fraction = 1.0
    config.max_conductor = 10**31
    config.num_primes = 9592  # The most that the model learns to use.
    config.prime_conductor_trial = True
    config.validation_fraction = 0.08
    config.test_fraction = 0.25

    config.width = 128
    config.depth = 3
    config.num_epochs = 12
    config.batch_size = 512
    config.learning_rate = 2e-3
    config.weight_decay = 0.1
    config.checkpoint_seconds = 300.0
    return apply_variant(config, variant, quick=QUICK)
