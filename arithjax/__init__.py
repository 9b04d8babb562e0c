"""Machine learning on arithmetic data, in JAX and Flax."""

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from arithjax.curves.characters import character_values as character_values
    from arithjax.curves.characters import primitive_characters as primitive_characters
    from arithjax.curves.converse.identify import identify_traces as identify_traces
    from arithjax.curves.cremona import Curves as Curves
    from arithjax.curves.cremona import cremona_curves as cremona_curves
    from arithjax.curves.images import family_image as family_image
    from arithjax.curves.images import twist_image as twist_image
    from arithjax.curves.primes import first_primes as first_primes
    from arithjax.curves.sato_tate import sato_tate_traces as sato_tate_traces
    from arithjax.curves.traces import frobenius_traces as frobenius_traces
    from arithjax.curves.twists import twist_field as twist_field
    from arithjax.errors import InputError as InputError
    from arithjax.experiments.own_models import register_model as register_model
    from arithjax.experiments.prediction import predict_traces as predict_traces
    from arithjax.experiments.run import train_and_evaluate as train_and_evaluate
    from arithjax.experiments.weights.prediction import predict_weight as predict_weight
    from arithjax.qseries.identify.identify import identify_series as identify_series
    from arithjax.training.allocator import keep_freed_memory as keep_freed_memory
    from arithjax.training.hosts import join_hosts as join_hosts

# Each name loads on first use, so that the command line starts without JAX.
_MODULES = {
    "Curves": "curves.cremona",
    "InputError": "errors",
    "character_values": "curves.characters",
    "cremona_curves": "curves.cremona",
    "family_image": "curves.images",
    "first_primes": "curves.primes",
    "frobenius_traces": "curves.traces",
    "identify_series": "qseries.identify.identify",
    "identify_traces": "curves.converse.identify",
    "join_hosts": "training.hosts",
    "keep_freed_memory": "training.allocator",
    "predict_traces": "experiments.prediction",
    "predict_weight": "experiments.weights.prediction",
    "primitive_characters": "curves.characters",
    "register_model": "experiments.own_models",
    "sato_tate_traces": "curves.sato_tate",
    "train_and_evaluate": "experiments.run",
    "twist_field": "curves.twists",
    "twist_image": "curves.images",
}
__all__ = list(_MODULES)


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module 'arithjax' has no attribute {name!r}")
    return getattr(importlib.import_module(f"arithjax.{_MODULES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
