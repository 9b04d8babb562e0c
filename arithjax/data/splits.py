"""Seeded choices among rows. They come from hashes, so no library upgrade can move a row."""

import hashlib

import numpy as np

from arithjax.data.table import Table
from arithjax.errors import InputError

Masks = dict[str, np.ndarray]
Splits = dict[str, Table]

_SPLIT_NAMES = {
    "train": ("train", "training"),
    "validation": ("validation", "valid", "val", "dev"),
    "test": ("test", "testing"),
}


def seeded_uniform(names: np.ndarray, seed: int, purpose: str) -> np.ndarray:
    """A number in [0, 1) for each name, the same wherever the name recurs."""
    digests = (hashlib.sha256(f"{purpose} {seed} {name}".encode()).digest() for name in names)
    return np.array([int.from_bytes(digest[:6]) for digest in digests], float) / 2**48


def split_masks(
    groups: np.ndarray,
    validation_fraction: float,
    test_fraction: float,
    seed: int,
    test: np.ndarray | None = None,
) -> Masks:
    """A mask for each split, with every group whole. A mask ``test`` fixes that split.

    The test split does not depend on ``validation_fraction``. At 0 there is no validation split.
    """
    draws = seeded_uniform(groups, seed, "split")
    if test is not None:
        draws[test] = -1
    ahead = np.searchsorted(np.sort(draws), draws)  # Rows in earlier groups.
    if test is None:
        test = ahead < round(test_fraction * len(groups))
    held_out = test | (ahead < round((test_fraction + validation_fraction) * len(groups)))
    validation = {"validation": held_out & ~test} if validation_fraction else {}
    return {"train": ~held_out, **validation, "test": test}


def named_masks(table: Table, column: str) -> Masks:
    """The splits that a column names. There is a validation split only if it names one."""
    words = np.char.lower(table[column].astype(str))
    masks = {split: np.isin(words, names) for split, names in _SPLIT_NAMES.items()}
    if unknown := np.flatnonzero(~np.any(list(masks.values()), axis=0)).tolist():
        raise InputError(
            f"{table.place(unknown[0])}: {column} is {str(table[column][unknown[0]])[:40]!r}, but "
            "a split_column holds only train, validation and test."
        )
    return {split: mask for split, mask in masks.items() if split != "validation" or mask.any()}
