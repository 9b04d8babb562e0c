"""TFDS builders of the trainer's data. Import this as ``arithjax.datasets`` to register them."""

from arithjax.datasets.builder import DataConfig
from arithjax.datasets.curves import CurvesVsRandom, CurveTraces, TransferRanges, TwistFields
from arithjax.datasets.weights import ModularWeights

BUILDERS = (CurveTraces, CurvesVsRandom, TransferRanges, TwistFields, ModularWeights)

__all__ = [
    "BUILDERS",
    "CurveTraces",
    "CurvesVsRandom",
    "DataConfig",
    "ModularWeights",
    "TransferRanges",
    "TwistFields",
]
