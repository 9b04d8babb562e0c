"""The curves and the fakes that a config asks for. Only traces are kept, as int16."""

import json
import os
import zlib
from collections.abc import Sequence
from typing import NamedTuple

import jax
import jax.numpy as jnp
import numpy as np
from ml_collections import ConfigDict

from arithjax.cache import Arrays, cached
from arithjax.curves.cremona import Curves, concatenate, cremona_curves
from arithjax.curves.traces import frobenius_traces
from arithjax.errors import InputError
from arithjax.experiments.leakage import shares_with
from arithjax.experiments.splits import sample_families, split_masks
from arithjax.lfunctions.null_models import NULL_MODELS
from arithjax.training.task import Examples

_SOURCES = (
    *(f"curves/{name}.py" for name in ("cremona", "trace*", "weierstrass")),
    "primes.py",
    "experiments/curve_data.py",
    "experiments/splits.py",
)
_ANY_LENGTH = ("ainvs", "twist_families")  # Cached as JSON, since NumPy would pickle them.


class CurveSet(NamedTuple):
    """Curves with their traces."""

    curves: Curves
    traces: np.ndarray

    def where(self, mask: np.ndarray) -> "CurveSet":
        return CurveSet(self.curves[mask], self.traces[mask])


def conductor_ranges(config: ConfigDict) -> list[tuple[int, int]]:
    """The ranges from which the config's splits are drawn."""
    return [(config.min_conductor, config.max_conductor), *config.get("extra_ranges", ())]


def load_curves(config: ConfigDict, ranges: Sequence[Sequence[int]], fraction: float) -> CurveSet:
    """The curves in the conductor ranges that the config's protocol admits, through the cache."""
    recipe = {field: config[field] for field in ("num_primes", "include_cm", "one_curve_per_class")}
    recipe |= {"ranges": ranges, "fraction": float(fraction), "seed": config.seed * (fraction < 1)}
    tables = os.environ.get("GP_DATA_DIR")
    arrays = cached("curves", [recipe, tables], _SOURCES, lambda: _build_curves(**recipe))
    traces = arrays.pop("traces")
    for name in _ANY_LENGTH:
        arrays[name] = np.array(json.loads(arrays[name].tobytes()), object)
    return CurveSet(Curves(**arrays), traces)


def _build_curves(
    ranges: Sequence[Sequence[int]],
    num_primes: int,
    include_cm: bool,
    one_curve_per_class: bool,
    fraction: float,
    seed: int,
) -> Arrays:
    curves = concatenate([cremona_curves(low, high) for low, high in ranges])
    if not include_cm:
        curves = curves[~curves.has_cm]
    if one_curve_per_class:
        curves = curves.one_per_isogeny_class()
    curves = sample_families(curves, fraction, seed)
    if not len(curves):
        spans = ", ".join(f"{low:,} to {high:,}" for low, high in ranges)
        raise InputError(
            f"There are no curves to use with conductor {spans} at a fraction of {fraction:g}. "
            "Widen the range or raise the fraction."
        )
    arrays = vars(curves) | {"traces": frobenius_traces(curves.ainvs, num_primes).astype(np.int16)}
    for name in _ANY_LENGTH:
        arrays[name] = np.frombuffer(json.dumps(arrays[name].tolist()).encode(), np.uint8)
    return arrays


def transfer_curves(config: ConfigDict) -> dict[str, CurveSet]:
    """The curves of each transfer range, under a name such as "10000-20000"."""
    return {
        f"{low}-{high}": load_curves(config, [(low, high)], config.transfer_fraction)
        for low, high in config.get("transfer_ranges", ())
    }


def split_curves(config: ConfigDict, data: CurveSet) -> dict[str, CurveSet]:
    """The config's "train", "validation" (unless its fraction is 0) and "test" curves."""
    masks = split_masks(
        data.curves, config.split, config.validation_fraction, config.test_fraction, config.seed
    )
    for name, mask in masks.items():
        if not mask.any():
            raise InputError(
                f"{len(mask)} curves are too few to fill the {name} split. Widen the conductor "
                "range or raise data_fraction."
            )
    return {name: data.where(mask) for name, mask in masks.items()}


def rank_splits(config: ConfigDict) -> tuple[dict[str, CurveSet], int]:
    """The splits, and the number of curves left out for a rank above ``max_rank``."""
    data = load_curves(config, conductor_ranges(config), config.data_fraction)
    too_high = data.curves.ranks > config.max_rank
    return split_curves(config, data.where(~too_high)), int(too_high.sum())


def discrimination_splits(config: ConfigDict) -> dict[str, CurveSet]:
    return split_curves(config, load_curves(config, conductor_ranges(config), config.data_fraction))


def discrimination_examples(config: ConfigDict, splits: dict[str, CurveSet]) -> dict[str, Examples]:
    return {name: against_fakes(config, split.traces, name) for name, split in splits.items()}


def transfer_parts(
    config: ConfigDict, splits: dict[str, CurveSet], data: CurveSet, span: str
) -> dict[str, tuple[CurveSet, Examples]]:
    """A range's "new" curves and its "twists" of curves seen in training, each with its fakes."""
    seen = concatenate([split.curves for name, split in splits.items() if name != "test"])
    is_twist = shares_with(data.curves, seen, "twist_families")
    return {
        name: (data.where(mask), against_fakes(config, data.traces[mask], f"{name} {span}"))
        for name, mask in (("new", ~is_twist), ("twists", is_twist))
        if mask.any()
    }


def against_fakes(config: ConfigDict, real: np.ndarray, name: str) -> Examples:
    """The real traces, labelled 1, and then fakes, labelled 0, which are fresh for each name."""
    count = max(round(config.fakes_per_curve * len(real)), 1)
    key = jax.random.fold_in(jax.random.key(config.seed), zlib.crc32(name.encode()))
    fakes = NULL_MODELS[config.null_model](key, count, jnp.asarray(real))
    return Examples(
        np.concatenate([real, fakes]), np.repeat(np.array([1, 0], np.int8), [len(real), count])
    )
