"""Refusing a bad config before any long work."""

import itertools
import math
from collections.abc import Callable, Collection
from typing import Any, NamedTuple

from ml_collections import ConfigDict

from arithjax.curves.cremona import MAX_CONDUCTOR
from arithjax.errors import InputError
from arithjax.experiments.curve_data import conductor_ranges
from arithjax.experiments.own_models import BUILT_IN_MODELS, OWN_MODELS
from arithjax.experiments.protocols import ARMS
from arithjax.experiments.splits import SPLIT_UNITS
from arithjax.experiments.weights.data import SPLITS
from arithjax.experiments.weights.rows import select_rows
from arithjax.lfunctions.characters import MAX_CHARACTERS
from arithjax.lfunctions.null_models import NULL_MODELS


class _Rule(NamedTuple):
    holds: Callable[[Any], bool]
    wanted: str


def _one_of(choices: Collection[str]) -> _Rule:
    return _Rule(lambda value: value in choices, "one of " + ", ".join(choices))


def _whole(low: int, high: float = math.inf) -> _Rule:
    span = f"of at least {low:,}" if high == math.inf else f"from {low:,} to {high:,}"
    return _Rule(lambda v: isinstance(v, int) and low <= v <= high, f"a whole number {span}")


def _each(rule: _Rule, at_least: int = 0) -> _Rule:
    return _Rule(
        lambda v: isinstance(v, tuple | list) and len(v) >= at_least and all(map(rule.holds, v)),
        f"a {'non-empty ' * at_least}tuple, each entry {rule.wanted}",
    )


_POSITIVE = _Rule(lambda v: 0 < v < math.inf, "positive")
_NOT_NEGATIVE = _Rule(lambda v: v >= 0, "0 or more")
_SHARE = _Rule(lambda v: 0 < v <= 1, "above 0 and at most 1")
_BELOW_ONE = _Rule(lambda v: 0 <= v < 1, "at least 0 and below 1")
_CONDUCTOR = _whole(0, MAX_CONDUCTOR)
_RANGE = _Rule(
    lambda v: _each(_CONDUCTOR).holds(v) and len(v) == 2 and v[0] <= v[1],
    f"a pair (low, high) of conductors up to {MAX_CONDUCTOR:,}, as in ((10000, 20000),)",
)

_RULES = {
    "experiment": _one_of(("discrimination", "rank", "audit", "weights")),
    "seed": _whole(0, 2**31 - 1),
    "num_primes": _whole(2, MAX_CHARACTERS),
    "min_conductor": _CONDUCTOR,
    "max_conductor": _CONDUCTOR,
    "extra_ranges": _each(_RANGE),
    "transfer_ranges": _each(_RANGE),
    "data_fraction": _SHARE,
    "transfer_fraction": _SHARE,
    "validation_fraction": _BELOW_ONE,
    "test_fraction": _SHARE,
    "null_model": _one_of(NULL_MODELS),
    "fakes_per_curve": _Rule(lambda v: 0 < v <= 1000, "above 0 and at most 1,000"),
    "max_rank": _whole(1, 4),
    "multipliers": _one_of(("characters", "random_phases")),
    "channels": _each(_whole(1), at_least=1),
    "dropout_rate": _BELOW_ONE,
    "dtype": _one_of(("float32", "bfloat16")),
    "leading_traces": _whole(0),
    "moduli": _each(_whole(2, 64)),
    "max_discriminant": _whole(0, 2**20),
    "num_scales": _whole(2, 256),
    "doubtful_primes": _whole(0, 8),
    "width": _whole(1),
    "depth": _whole(0),
    "num_epochs": _whole(1),
    "batch_size": _whole(2),
    "learning_rate": _POSITIVE,
    "weight_decay": _NOT_NEGATIVE,
    "positive_weight": _POSITIVE,
    "calibration_batches": _whole(0),
    "checkpoint_seconds": _NOT_NEGATIVE,
    "max_saliency_curves": _whole(0),
    "arms": _each(_one_of(ARMS), at_least=1),
    "whitening": _Rule(lambda v: 0 <= v <= 1, "from 0 to 1"),
    "min_epoch_size": _whole(0, 10**7),
    "patience": _whole(0),
}
_WEIGHT_RULES = {"split": _one_of(SPLITS), "model": _one_of(("weight_net", "paper"))}


def check_config(config: ConfigDict) -> None:
    """Raise ``InputError`` for the first field that cannot work."""
    is_weights = config.experiment == "weights"
    models = _one_of((*BUILT_IN_MODELS, *OWN_MODELS))
    choices = _WEIGHT_RULES if is_weights else {"split": _one_of(SPLIT_UNITS), "model": models}
    if ("rows" if is_weights else "num_primes") not in config:
        raise InputError(f"For experiment {config.experiment}, start from a config that runs it.")
    for field, rule in (_RULES | choices).items():
        if field in config and not rule.holds(config[field]):
            raise InputError(f"{field} must be {rule.wanted}, not {config[field]!r}.")
    if is_weights:
        select_rows(config.extrapolation_rows)
        if not select_rows(config.rows):
            raise InputError("rows is empty. Name tables or rows, as in T1,T3.2.")
    else:
        _check_curve_config(config)


def _check_curve_config(config: ConfigDict) -> None:
    if config.min_conductor > config.max_conductor:
        raise InputError("min_conductor is above max_conductor, so the range is empty.")
    ranges = sorted(map(tuple, conductor_ranges(config)))
    if any(low <= high for (_, high), (low, _) in itertools.pairwise(ranges)):
        raise InputError("extra_ranges must not overlap each other or the main conductor range.")
    if config.get("validation_fraction", 0) + config.get("test_fraction", 0) >= 1:
        raise InputError("validation_fraction and test_fraction must add up to less than 1.")
    if config.get("doubtful_primes", 0) > config.num_primes:
        raise InputError("doubtful_primes must not exceed num_primes.")
    if config.model in OWN_MODELS:
        return
    needed = {"twist2d": "multipliers", "traces1d": "channels", "compact": "width"}[config.model]
    if needed not in config and not (config.experiment == "audit" and config.model == "twist2d"):
        raise InputError(f"For model {config.model}, start from the config of that name.")
    if "channels" in config and config.num_primes < (least := 2 ** len(config.channels)):
        raise InputError(
            f"num_primes is {config.num_primes}, but {len(config.channels)} poolings need at least "
            f"{least}. Raise num_primes, or list fewer channels."
        )
