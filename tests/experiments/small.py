"""The real configs, shrunk until they run in seconds."""

import importlib

from arithjax.data.fakes import Fakes
from arithjax.experiments.registry import experiment_of
from arithjax.experiments.run import checked_settings

SMALL = {
    "max_conductor": 300,
    "num_primes": 12,
    "fakes_per_curve": 2.0,
    "channels": (8, 8),
    "num_epochs": 2,
    "batch_size": 32,
    "learning_rate": 0.01,
    "transfer_ranges": ((301, 500),),
    "extra_ranges": ((5077, 5200),),
    "max_discriminant": 500,
    "width": 16,
    "depth": 1,
}


def small_config(name, variant="", **changes):
    config = importlib.import_module(f"arithjax.configs.{name}").get_config(variant)
    config.update({field: value for field, value in SMALL.items() if field in config} | changes)
    return config


def small_flags(name):
    return [
        f"--config.{field}={value}" for field, value in SMALL.items() if field in small_config(name)
    ]


def data_of(config):
    settings = checked_settings(config)
    return experiment_of(settings).prepare(settings)


def splits_of(config):
    return data_of(config).splits


def against_fakes(config, real, name):
    return checked_settings(config).pick(Fakes).beside(real, name)
