"""Refusing a config that this machine cannot run, from its sizes alone."""

import jax
from ml_collections import ConfigDict

from arithjax.experiments.curve_data import conductor_ranges
from arithjax.training.devices import require_even_shares, require_memory

# Both stay below the true figures, so that nothing which would fit is refused.
_CLASSES_PER_CONDUCTOR = 3
_BYTES_PER_TRACE = 4  # int16, on the host and on a device


def check_resources(config: ConfigDict) -> None:
    require_even_shares(config.batch_size)
    if config.experiment == "weights":
        return
    conductors = sum(high - low for low, high in conductor_ranges(config))
    curves = _CLASSES_PER_CONDUCTOR * conductors * config.data_fraction
    traces = curves * (1 + config.get("fakes_per_curve", 0)) * config.num_primes
    remedy = "Lower num_primes, data_fraction or fakes_per_curve, or narrow the conductors."
    require_memory(_BYTES_PER_TRACE * traces, "The data", remedy)
    is_trained = config.get("train_networks", True)
    if config.model == "twist2d" and is_trained and jax.default_backend() == "cpu":
        share = config.batch_size / jax.process_count()
        pooled_activations = 4 * share * (config.num_primes // 2) ** 2 * config.channels[0]
        require_memory(pooled_activations, "One batch", "Lower batch_size or num_primes.")
