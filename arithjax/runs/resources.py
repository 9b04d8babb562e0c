"""Refusing a run that this machine cannot hold, from its sizes alone."""

import jax

from arithjax.runs.curve_splits import conductor_ranges
from arithjax.runs.settings import Settings
from arithjax.training.devices import require_even_shares
from arithjax.training.memory import require_memory

# Both stay below the true figures, so that nothing which would fit is refused.
_CLASSES_PER_CONDUCTOR = 3
_COPIES = 2  # On the host and on a device.


def check_resources(settings: Settings) -> None:
    require_even_shares(settings.batch_size)
    if settings.data == "cremona":  # Its size is known before it is read.
        conductors = sum(high - low for low, high in conductor_ranges(settings))
        require_room_for(_CLASSES_PER_CONDUCTOR * conductors * settings.data_fraction, settings)
    if settings.model == "twist2d" and settings.train_networks and jax.default_backend() == "cpu":
        share = settings.batch_size / jax.process_count()
        pooled_activations = 4 * share * (settings.num_primes // 2) ** 2 * settings.channels[0]
        require_memory(pooled_activations, "One batch", "Lower batch_size or num_primes.")


def require_room_for(curves: float, settings: Settings) -> None:
    """For that many curves' traces, and any fakes."""
    traces = curves * (1 + settings.fakes_per_curve) * settings.num_primes
    remedy = "Lower num_primes, data_fraction or fakes_per_curve, or use fewer curves."
    size = settings.kind.storage_type(settings.num_primes or 1).itemsize
    require_memory(_COPIES * size * traces, "The data", remedy)
