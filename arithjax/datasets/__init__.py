"""TFDS builders of the trainer's data. Import this as ``arithjax.datasets`` to register them.

``builders`` is a link to the top-level folder datasets. That folder has no __init__.py, so it never
hides another package of its name.
"""

from arithjax.datasets.builder import DataConfig
from arithjax.datasets.builders.curves import (
    CurvesVsRandom,
    CurveTraces,
    TransferRanges,
    TwistFields,
)
from arithjax.datasets.builders.sources import QuadraticTwists, RandomCurves, SteinWatkins
from arithjax.datasets.builders.weights import ModularWeights

BUILDERS = (
    *(CurveTraces, CurvesVsRandom, TransferRanges, TwistFields),
    *(SteinWatkins, RandomCurves, QuadraticTwists, ModularWeights),
)

__all__ = [
    "BUILDERS",
    "CurveTraces",
    "CurvesVsRandom",
    "DataConfig",
    "ModularWeights",
    "QuadraticTwists",
    "RandomCurves",
    "SteinWatkins",
    "TransferRanges",
    "TwistFields",
]
