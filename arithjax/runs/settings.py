"""The schema of every config: each field with its type, its default and its rule.

A config or a stored run that lacks a field gets the default. So a new field is one line here, and
its default must be what runs did before it existed. Any other change needs one of ``migrations``.
"""

import dataclasses
from collections.abc import Mapping
from typing import Any

from arithjax.data.sources import source_of
from arithjax.lfunctions.characters import MAX_CHARACTERS
from arithjax.lfunctions.kind import MAX_WEIGHT, Kind
from arithjax.lfunctions.null_models import NULL_MODELS
from arithjax.runs.rules import (
    BELOW_ONE,
    NOT_NEGATIVE,
    POSITIVE,
    RANGE,
    SHARE,
    SWITCH,
    TEXT,
    Rule,
    each,
    one_of,
    real,
    some,
    whole,
)

Config = dict[str, Any]  # As it reads back from JSON.

# These change no result, beyond rounding.
WITHOUT_EFFECT = frozenset({"checkpoint_seconds", "tuned"})
# A run may also go on for longer, stop at any epoch that it has not yet passed, or take other rows.
MAY_CHANGE = WITHOUT_EFFECT | {"num_epochs", "rows", "extrapolation_rows"}
SUPERVISED_EPOCHS = 20  # Of the configs that learn a column. A run with fewer is a reduced one.


def _field[T](default: T, rule: Rule) -> T:
    return dataclasses.field(default=default, metadata={"rule": rule})


@dataclasses.dataclass(frozen=True)
class Settings:
    """A config's typed values. ``config`` is the config itself, with any fields of a user's own.

    docs/configs.md and docs/weights.md say what each field means.
    """

    config: Config = dataclasses.field(compare=False)

    experiment: str = _field("", TEXT)
    seed: int = _field(0, whole(0, 2**31 - 1))

    # Curves
    data: str = _field("cremona", TEXT)
    weight: int = _field(2, whole(0, MAX_WEIGHT))
    num_primes: int = _field(100, whole(0, MAX_CHARACTERS))
    min_conductor: int = _field(1, whole(0))
    max_conductor: int = _field(9_999, whole(0))
    extra_ranges: tuple[tuple[int, int], ...] = _field((), each(RANGE))
    data_fraction: float = _field(1.0, SHARE)
    one_curve_per_class: bool = _field(True, SWITCH)
    include_cm: bool = _field(False, SWITCH)

    # Splits
    split: str = _field("twist_family", TEXT)
    group_column: str = _field("", TEXT)
    split_column: str = _field("", TEXT)
    validation_fraction: float = _field(0.1, BELOW_ONE)
    test_fraction: float = _field(0.2, SHARE)

    # Curves against fakes
    null_model: str = _field("sato_tate", one_of(NULL_MODELS))
    fakes_per_curve: float = _field(0.0, real(lambda v: 0 < v <= 1000, "above 0 and at most 1,000"))
    positive_weight: float = _field(1.0, POSITIVE)
    transfer_ranges: tuple[tuple[int, int], ...] = _field((), each(RANGE))
    transfer_fraction: float = _field(1.0, SHARE)
    source_run: str = _field("", TEXT)
    arms: tuple[str, ...] = _field((), each(TEXT))
    train_networks: bool = _field(True, SWITCH)

    # A column as the target
    target: str = _field("", TEXT)
    target_type: str = _field("auto", one_of(("auto", "classes", "real")))
    min_class_size: int = _field(1, whole(1))
    max_rank: int = _field(0, whole(0, 30))

    # The learned model of the rank
    num_rounds: int = _field(1, whole(1, 1000))
    prime_conductor_trial: bool = _field(False, SWITCH)

    # Forms
    rows: str = _field("", TEXT)
    extrapolation_rows: str = _field("", TEXT)
    whitening: float = _field(0.45, real(lambda v: 0 <= v <= 1, "from 0 to 1"))
    round_to_half: bool = _field(False, SWITCH)

    # Models
    model: str = _field("", TEXT)
    dtype: str = _field("float32", one_of(("float32", "bfloat16")))
    multipliers: str = _field("characters", one_of(("characters", "random_phases")))
    channels: tuple[int, ...] = _field((64, 128, 256, 512, 512), some(whole(1)))
    dropout_rate: float = _field(0.5, BELOW_ONE)
    tuned: bool = _field(True, SWITCH)
    leading_traces: int = _field(8, whole(0))
    moduli: tuple[int, ...] = _field((2, 3, 4, 5, 7, 8), each(whole(2, 64)))
    max_discriminant: int = _field(2**17, whole(0, 2**20))
    num_scales: int = _field(24, whole(2, 256))
    doubtful_primes: int = _field(3, whole(0, 8))
    trace_laws: bool = _field(False, SWITCH)
    symmetry: bool = _field(False, SWITCH)
    width: int = _field(64, whole(1))
    depth: int = _field(2, whole(0))

    # Training
    num_epochs: int = _field(1, whole(1))
    min_epoch_size: int = _field(0, whole(0, 10**7))
    patience: int = _field(0, whole(0))
    batch_size: int = _field(256, whole(2))
    learning_rate: float = _field(1e-3, POSITIVE)
    weight_decay: float = _field(0.05, NOT_NEGATIVE)
    calibration_batches: int = _field(0, whole(0))
    checkpoint_seconds: float = _field(300.0, NOT_NEGATIVE)
    max_saliency_curves: int = _field(0, whole(0))

    @classmethod
    def of(cls, config: Mapping[str, Any]) -> Settings:
        """Raise ``InputError`` for the first field that breaks its rule."""
        values = {}
        for field in dataclasses.fields(cls):
            if field.name in config and "rule" in field.metadata:
                values[field.name] = _with_tuples(config[field.name])
                field.metadata["rule"].check(field.name, values[field.name])
        return cls(dict(config), **values)

    @property
    def kind(self) -> Kind:
        """That of the traces. An experiment's check replaces a weight of 0 by the data's."""
        return Kind(self.weight or 2)

    def changed(self, **fields: Any) -> Settings:
        return Settings.of(self.config | fields)

    def pick[T](self, record: type[T], **others: Any) -> T:
        """A dataclass of a lower layer, with our value in each field that ``others`` leaves out."""
        names = (field.name for field in dataclasses.fields(record))  # type: ignore[arg-type]
        ours = {name: getattr(self, name) for name in names if hasattr(self, name)}
        return record(**ours | others)

    def differences(self, other: Settings) -> dict[str, tuple[Any, Any]]:
        """Our value and the other's, where they differ. A file's path is left out."""
        ours, theirs = (
            {name: _with_tuples(value) for name, value in (s.config | vars(s)).items()}
            for s in (self, other)
        )
        ignored = (
            {"config"} if source_of(self.data) or source_of(other.data) else {"config", "data"}
        )
        return {
            name: (ours.get(name, "absent"), theirs.get(name, "absent"))
            for name in sorted((ours.keys() | theirs.keys()) - ignored)
            if ours.get(name) != theirs.get(name)
        }


def _with_tuples(value: Any) -> Any:
    return tuple(map(_with_tuples, value)) if isinstance(value, list | tuple) else value
