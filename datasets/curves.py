"""Elliptic curves and their Frobenius traces, alone and against random data."""

from collections.abc import Callable
from typing import Any

import numpy as np
import tensorflow_datasets as tfds
from ml_collections import ConfigDict

from arithjax.configs import compact_rank, rank, transfer, twist2d
from arithjax.datasets.builder import Builder, Columns, DataConfig, vector
from arithjax.datasets.twist_feature import TwistField
from arithjax.experiments import curve_data
from arithjax.experiments.curve_data import CurveSet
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


class _CurveBuilder(Builder, skip_registration=True):  # type: ignore[call-arg]
    CITATION = """@misc{ecdata, author = {Cremona, John}, title = {Elliptic curve data}}
@misc{converse, title = {Computer vision and converse theorems}}"""
    LICENCE = "The curves are from John Cremona's tables, as PARI's elldata: GPL-2.0-or-later."


class CurveTraces(_CurveBuilder):
    """Cremona's curves with a_p at the first primes, in the splits of the rank experiments."""

    BUILDER_CONFIGS = (
        *_configs(rank.get_config),
        _every_curve(),
        DataConfig(
            "four_ranges_1229",
            description="That of compact_rank.",
            experiment=compact_rank.get_config(),
        ),
    )

    def features(self, experiment: ConfigDict) -> dict[str, Any]:
        return {
            **dict.fromkeys(("label", "isogeny_class", "twist_family", "ainvs"), np.str_),
            "conductor": np.int64,
            "rank": np.int64,
            "has_cm": np.bool_,
            "traces": vector(experiment.num_primes, np.int16),
        }

    def splits(self, experiment: ConfigDict) -> dict[str, Columns]:
        return {
            name: {
                "label": curves.labels,
                "isogeny_class": curves.isogeny_classes,
                "twist_family": curves.twist_families,
                "ainvs": map(str, curves.ainvs.tolist()),  # Some pass 64 bits.
                "conductor": curves.conductors,
                "rank": curves.ranks,
                "has_cm": curves.has_cm,
                "traces": traces,
            }
            for name, (curves, traces) in curve_data.rank_splits(experiment)[0].items()
        }


class CurvesVsRandom(_CurveBuilder):
    """Traces of curves of conductor below 10,000, labelled 1, and random ones, labelled 0."""

    BUILDER_CONFIGS = _configs(twist2d.get_config)

    def features(self, experiment: ConfigDict) -> dict[str, Any]:
        return {
            "traces": vector(experiment.num_primes, np.int16),
            "label": tfds.features.ClassLabel(names=["fake", "curve"]),
            "curve": np.str_,
        }

    def splits(self, experiment: ConfigDict) -> dict[str, Columns]:
        splits = curve_data.discrimination_splits(experiment)
        examples = curve_data.discrimination_examples(experiment, splits)
        return {name: _columns(splits[name], examples[name]) for name in splits}


class TwistFields(CurvesVsRandom):
    """curves_vs_random with the R and B channels of each twist field, computed when read."""

    def features(self, experiment: ConfigDict) -> dict[str, Any]:
        return super().features(experiment) | {"field": TwistField(shape=(experiment.num_primes,))}

    def splits(self, experiment: ConfigDict) -> dict[str, Columns]:
        splits = super().splits(experiment)
        return {name: {**columns, "field": columns["traces"]} for name, columns in splits.items()}


class TransferRanges(CurvesVsRandom):
    """Larger conductors against random traces. The twists of seen curves have their own splits."""

    BUILDER_CONFIGS = _configs(transfer.get_config)

    def splits(self, experiment: ConfigDict) -> dict[str, Columns]:
        seen = curve_data.discrimination_splits(experiment)
        return {
            f"{kind}_{span.replace('-', '_')}": _columns(*part)
            for span, data in curve_data.transfer_curves(experiment).items()
            for kind, part in curve_data.transfer_parts(experiment, seen, data, span).items()
        }


def _columns(real: CurveSet, examples: Examples) -> Columns:
    names = [*real.curves.labels, *[""] * (len(examples.labels) - len(real.curves))]
    return {"traces": examples.rows, "label": examples.labels.tolist(), "curve": names}
