"""Machine learning on arithmetic data, in JAX and Flax."""

import importlib
from typing import TYPE_CHECKING, Any

from arithjax import forks as _forks  # noqa: F401 (It must be loaded before any fork.)

if TYPE_CHECKING:
    from arithjax.curves.cremona import Curves as Curves
    from arithjax.curves.cremona import cremona_curves as cremona_curves
    from arithjax.curves.traces import frobenius_traces as frobenius_traces
    from arithjax.errors import InputError as InputError
    from arithjax.experiments.prediction import predict_curves as predict_curves
    from arithjax.experiments.prediction import predict_traces as predict_traces
    from arithjax.experiments.prediction import predict_weight as predict_weight
    from arithjax.experiments.run import train_and_evaluate as train_and_evaluate
    from arithjax.lfunctions.characters import character_values as character_values
    from arithjax.lfunctions.characters import primitive_characters as primitive_characters
    from arithjax.lfunctions.converse.identify import identify_curves as identify_curves
    from arithjax.lfunctions.converse.identify import identify_traces as identify_traces
    from arithjax.lfunctions.images import family_image as family_image
    from arithjax.lfunctions.images import twist_image as twist_image
    from arithjax.lfunctions.mestre_nagao import mestre_nagao_sums as mestre_nagao_sums
    from arithjax.lfunctions.sato_tate import sato_tate_traces as sato_tate_traces
    from arithjax.lfunctions.twists import twist_field as twist_field
    from arithjax.primes import first_primes as first_primes
    from arithjax.qseries.identify.identify import identify_series as identify_series
    from arithjax.ranks.answers import rank as rank
    from arithjax.readers.curve_files import read_curves as read_curves
    from arithjax.runs.models import register_model as register_model
    from arithjax.training.allocator import keep_freed_memory as keep_freed_memory
    from arithjax.training.hosts import join_hosts as join_hosts

# Each name loads on first use, so that the command line starts without JAX.
_MODULES = {
    "Curves": "curves.cremona",
    "InputError": "errors",
    "character_values": "lfunctions.characters",
    "cremona_curves": "curves.cremona",
    "family_image": "lfunctions.images",
    "first_primes": "primes",
    "frobenius_traces": "curves.traces",
    "identify_curves": "lfunctions.converse.identify",
    "identify_series": "qseries.identify.identify",
    "identify_traces": "lfunctions.converse.identify",
    "join_hosts": "training.hosts",
    "keep_freed_memory": "training.allocator",
    "mestre_nagao_sums": "lfunctions.mestre_nagao",
    "predict_curves": "experiments.prediction",
    "predict_traces": "experiments.prediction",
    "predict_weight": "experiments.prediction",
    "primitive_characters": "lfunctions.characters",
    "rank": "ranks.answers",
    "read_curves": "readers.curve_files",
    "register_model": "runs.models",
    "sato_tate_traces": "lfunctions.sato_tate",
    "train_and_evaluate": "experiments.run",
    "twist_field": "lfunctions.twists",
    "twist_image": "lfunctions.images",
}
__all__ = list(_MODULES)


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module 'arithjax' has no attribute {name!r}")
    return getattr(importlib.import_module(f"arithjax.{_MODULES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
