"""The fields that cannot change a run's results, given its other fields."""

import dataclasses

from arithjax.encoders.features import Features
from arithjax.runs.curve_splits import conductor_ranges
from arithjax.runs.settings import Settings

_FEATURES = {field.name for field in dataclasses.fields(Features)} - {"num_primes", "kind"}
_CNN = {"channels", "dropout_rate", "calibration_batches", "max_saliency_curves", "tuned"}
# The fields that only some built-in models read. A user's own model may read any.
_READ_BY = {
    "twist2d": _CNN | {"multipliers"},
    "traces1d": _CNN,
    "compact": _FEATURES | {"width", "depth", "weight_decay"},
    "weight_net": {"whitening", "width", "depth"},
    "paper": set(),
}


def why_without_effect(field: str, settings: Settings) -> str | None:
    """None if the field may have one."""
    if field == "checkpoint_seconds":
        return "it changes how a run is carried out, and not what it computes"
    is_of_a_model = any(field in fields for fields in _READ_BY.values())
    if is_of_a_model and field not in _READ_BY.get(settings.model, {field}):
        return f"the model {settings.model} does not read it"
    is_a_range = field in ("min_conductor", "max_conductor", "extra_ranges")
    if is_a_range and not conductor_ranges(settings):
        return f"{settings.data} is used whole"
    if field == "test_fraction" and settings.split_column:
        return f"the column {settings.split_column} sets the split"
    if field == "split" and settings.group_column:
        return f"the column {settings.group_column} sets the groups"
    if field == "transfer_fraction" and not settings.transfer_ranges:
        return "transfer_ranges is empty"
    return None
