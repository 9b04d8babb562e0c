"""The curves of the sources beside Cremona's tables, with the columns that PARI supplies."""

from typing import Any

import numpy as np

from arithjax.configs import supervised
from arithjax.curves.invariants import INVARIANTS, invariant
from arithjax.datasets.builder import Builder, Columns, DataConfig, vector
from arithjax.experiments import supervised as experiment
from arithjax.runs.settings import Settings

_COMPUTED = "Computed from the curves' equations with PARI. It holds no one else's data."
_PARI = "@misc{pari, author = {{The PARI Group}}, title = {PARI/GP}}"


def _configs(data: str, small: dict[str, Any]) -> list[DataConfig]:
    configs = []
    for name, primes, changes in (
        ("sound_100", 100, {}),
        ("sound_1229", 1229, {}),
        ("quick", 100, small),
    ):
        config = supervised.get_config()
        config.update({"data": data, "target": "root_number", "num_primes": primes} | changes)
        description = f"{primes:,} primes of {config.data}, split 70:10:20 as supervised splits it."
        configs.append(DataConfig(name, description=description, experiment=config))
    return configs


class _SourceBuilder(Builder, skip_registration=True):
    OWN_COLUMNS: tuple[tuple[str, type], ...]

    def features(self, settings: Settings) -> dict[str, Any]:
        return {
            "ainvs": np.str_,
            "traces": vector(settings.num_primes, np.int16),
            **dict.fromkeys(INVARIANTS, np.int64),
            "conductor": np.str_,  # It may pass 64 bits.
            **dict(self.OWN_COLUMNS),
        }

    def splits(self, settings: Settings) -> dict[str, Columns]:
        splits: dict[str, Columns] = {}
        for split, curves in experiment.prepare(settings).splits.items():
            exact = {name: invariant(name, curves["ainvs"]) for name in INVARIANTS}
            splits[split] = {
                "ainvs": map(str, curves["ainvs"].tolist()),
                "traces": curves.rows,
                **exact,
                "conductor": map(str, exact["conductor"]),
                **{name: curves[name] for name, _ in self.OWN_COLUMNS},
            }
        return splits


class SteinWatkins(_SourceBuilder):
    """Stein and Watkins's curves of prime conductor below 10⁸, with their analytic ranks."""

    BUILDER_CONFIGS = _configs("stein_watkins", {"max_conductor": 100_000})
    OWN_COLUMNS = (("rank", np.int64),)
    CITATION = """@misc{steinwatkins, author = {Stein, William and Watkins, Mark},
title = {A database of elliptic curves: first report}}"""
    LICENCE = "The curves and ranks are from the Stein–Watkins database: GPL-2.0-or-later."


class RandomCurves(_SourceBuilder):
    """Curves y² = x³ + Ax + B, drawn uniformly from those of bounded height."""

    BUILDER_CONFIGS = _configs("random", {"data": "random:count=2000"})
    OWN_COLUMNS = (("height", np.float32),)
    CITATION, LICENCE = _PARI, _COMPUTED


class QuadraticTwists(_SourceBuilder):
    """The twists of one curve by every fundamental discriminant up to a bound."""

    BUILDER_CONFIGS = _configs("twists", {"data": "twists:bound=2000"})
    OWN_COLUMNS = (("twist", np.int64),)
    CITATION, LICENCE = _PARI, _COMPUTED
