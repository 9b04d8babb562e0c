"""The real configs, shrunk until they run in seconds."""

import importlib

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
