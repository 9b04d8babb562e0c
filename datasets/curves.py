"""Elliptic curves and their Frobenius traces, alone and against random data."""

from collections.abc import Callable
from typing import Any

import numpy as np
import tensorflow_datasets as tfds
from ml_collections import ConfigDict

from arithjax.configs import rank, transfer, twist2d
from arithjax.data.table import Table
from arithjax.datasets.builder import Builder, Columns, DataConfig, vector
from arithjax.datasets.twist_feature import TwistField
from arithjax.errors import InputError
from arithjax.experiments import discrimination, supervised
from arithjax.runs.settings import Settings
from arithjax.training.task import Examples

_PROTOCOLS = {
    "sound": ("", "One curve a class, without CM, split 70:10:20 by twist family."),
    "paper": ("paper", "Every curve without CM, split 80:20 by curve. This split leaks."),
}


def _configs(get_config: Callable[[str], ConfigDict]) -> list[DataConfig]:
    configs = []
    for protocol, (variant, description) in _PROTOCOLS.items():
        for size in (100, 200, 300):
            experiment = get_config(variant)
            experiment.num_primes = size
            text = f"{size} primes. {description}"
            configs.append(
                DataConfig(f"{protocol}_{size}", description=text, experiment=experiment)
            )
    quick = DataConfig("quick", description="That of :quick.", experiment=get_config("quick"))
    return [*configs, quick]


def _every_curve() -> DataConfig:
    experiment = rank.get_config("paper")
    experiment.update(include_cm=True, max_rank=4)
    description = "100 primes. Every curve, CM too, split 80:20 by curve. This split leaks."
    return DataConfig("every_curve_100", description=description, experiment=experiment)


def _four_ranges() -> DataConfig:
    experiment = rank.get_config()
    windows = tuple((low, low + 10_000) for low in (100_000, 200_000, 300_000))
    experiment.update(num_primes=1229, extra_ranges=windows, max_rank=3)
    description = "1,229 primes. Conductors below 10,000, and 10,000 from each of three starts."
    return DataConfig("four_ranges_1229", description=description, experiment=experiment)


class _CurveBuilder(Builder, skip_registration=True):
    CITATION = """@misc{ecdata, author = {Cremona, John}, title = {Elliptic curve data}}
@misc{converse, title = {Computer vision and converse theorems}}"""
    LICENCE = "The curves are from John Cremona's tables, as PARI's elldata: GPL-2.0-or-later."


class CurveTraces(_CurveBuilder):
    """Cremona's curves with a_p at the first primes, in the splits of the rank experiments."""

    BUILDER_CONFIGS = (
        *_configs(rank.get_config),
        _every_curve(),
        _four_ranges(),
    )

    def features(self, settings: Settings) -> dict[str, Any]:
        return {
            **dict.fromkeys(("label", "isogeny_class", "twist_family", "ainvs"), np.str_),
            "conductor": np.int64,
            "rank": np.int64,
            "has_cm": np.bool_,
            "traces": vector(settings.num_primes, np.int16),
        }

    def splits(self, settings: Settings) -> dict[str, Columns]:
        return {
            name: {
                "label": curves.names,
                **{
                    group: map(str, curves.groups[group])
                    for group in ("isogeny_class", "twist_family")
                },
                "ainvs": map(str, curves["ainvs"].tolist()),  # Some pass 64 bits.
                **{column: curves[column] for column in ("conductor", "rank", "has_cm")},
                "traces": curves.rows,
            }
            for name, curves in supervised.prepare(settings).splits.items()
        }


class CurvesVsRandom(_CurveBuilder):
    """Traces of curves of conductor below 10,000, labelled 1, and random ones, labelled 0."""

    BUILDER_CONFIGS = _configs(twist2d.get_config)
    TAKES_ANY_WEIGHT = True

    def features(self, settings: Settings) -> dict[str, Any]:
        if (dtype := settings.kind.storage_type(settings.num_primes)) == np.dtype(object):
            raise InputError(
                f"Traces of weight {settings.weight} at {settings.num_primes} primes pass 64 bits, "
                "which TFDS cannot store. Lower num_primes."
            )
        return {
            "traces": vector(settings.num_primes, dtype.type),
            "label": tfds.features.ClassLabel(names=["fake", "curve"]),
            "curve": np.str_,
        }

    def splits(self, settings: Settings) -> dict[str, Columns]:
        splits = discrimination.prepare(settings).splits
        examples = discrimination.problem_of(settings, splits).examples
        return {name: _columns(splits[name], examples[name]) for name in splits}


class TwistFields(CurvesVsRandom):
    """curves_vs_random with the R and B channels of each twist field, computed when read."""

    TAKES_ANY_WEIGHT = False

    def features(self, settings: Settings) -> dict[str, Any]:
        return super().features(settings) | {"field": TwistField(shape=(settings.num_primes,))}

    def splits(self, settings: Settings) -> dict[str, Columns]:
        splits = super().splits(settings)
        return {name: {**columns, "field": columns["traces"]} for name, columns in splits.items()}


class TransferRanges(CurvesVsRandom):
    """Larger conductors against random traces. The twists of seen curves have their own splits."""

    BUILDER_CONFIGS = _configs(transfer.get_config)
    TAKES_ANY_WEIGHT = False

    def splits(self, settings: Settings) -> dict[str, Columns]:
        data = discrimination.prepare(settings)
        return {
            f"{kind}_{span.replace('-', '_')}": _columns(*part)
            for span in data.larger
            for kind, part in discrimination.transfer_parts(settings, data, span).items()
        }


def _columns(real: Table, examples: Examples) -> Columns:
    names = [*real.names, *[""] * (len(examples.labels) - len(real))]
    return {"traces": examples.rows, "label": examples.labels.tolist(), "curve": names}
