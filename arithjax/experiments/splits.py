"""Seeded choices among curves. They come from hashes, so no library upgrade can move a curve."""

import hashlib

import numpy as np

from arithjax.curves.cremona import Curves

# For each kind of split, the attribute that curves on different sides never share.
SPLIT_UNITS = {
    "curve": "labels",
    "isogeny_class": "isogeny_classes",
    "twist_family": "twist_families",
}


def seeded_uniform(names: np.ndarray, seed: int, purpose: str) -> np.ndarray:
    """A number in [0, 1) for each name, the same wherever the name recurs."""
    digests = (hashlib.sha256(f"{purpose} {seed} {name}".encode()).digest() for name in names)
    return np.array([int.from_bytes(digest[:6]) for digest in digests], float) / 2**48


def sample_families(curves: Curves, fraction: float, seed: int) -> Curves:
    """About ``fraction`` of the twist families, each whole, so twins stay just as common."""
    return curves[seeded_uniform(curves.twist_families, seed, "sample") < fraction]


def split_masks(
    curves: Curves, unit: str, validation_fraction: float, test_fraction: float, seed: int
) -> dict[str, np.ndarray]:
    """A mask for each split. The test split does not depend on ``validation_fraction``."""
    draws = seeded_uniform(getattr(curves, SPLIT_UNITS[unit]), seed, "split")
    ahead = np.searchsorted(np.sort(draws), draws)  # Curves in earlier units.
    test = ahead < round(test_fraction * len(curves))
    held_out = ahead < round((test_fraction + validation_fraction) * len(curves))
    validation = {"validation": held_out & ~test} if validation_fraction else {}
    return {"train": ~held_out, **validation, "test": test}
