"""The curves that some settings ask for, on the sides of their split."""

import collections
import dataclasses
import itertools
import logging

import numpy as np

from arithjax.data.curves import Selection, load_curves
from arithjax.data.sources import Ranges, source_of
from arithjax.data.splits import Masks, Splits, named_masks, split_masks
from arithjax.data.table import Table
from arithjax.errors import InputError
from arithjax.readers.text import naming
from arithjax.runs.results import Results
from arithjax.runs.settings import Settings

logger = logging.getLogger("arithjax")

RESAMPLED = "resampled"  # The group that the bootstrap draws whole.
_NEARLY_ALL = 0.9
FEW_TEST_CURVES = 100  # With fewer, an accuracy is uncertain by over ten points.


def conductor_ranges(settings: Settings) -> Ranges:
    """The ranges to list, or none for data that is not listed by conductor."""
    source = source_of(settings.data)
    if not source or not source.reach:
        return ()
    main = (settings.min_conductor, settings.max_conductor or source.usual_reach)
    if main[0] > main[1]:
        raise InputError("min_conductor is above max_conductor, so the range is empty.")
    ranges = (main, *settings.extra_ranges)
    if any(low <= high for (_, high), (low, _) in itertools.pairwise(sorted(ranges))):
        raise InputError("extra_ranges must not overlap each other or the main conductor range.")
    if max(ranges)[1] > source.reach:
        raise InputError(f"The conductors of {settings.data} end at {source.reach:,}. Lower yours.")
    return ranges


def wanted_columns(settings: Settings) -> tuple[str, ...]:
    names = (settings.target, settings.group_column, settings.split_column)
    return tuple(name for name in (*names, "rank" if settings.max_rank else "") if name)


def load(settings: Settings) -> Table:
    ranges, wanted = conductor_ranges(settings), wanted_columns(settings)
    return load_curves(settings.pick(Selection, ranges=ranges, wanted=wanted))


def split(settings: Settings, table: Table) -> Splits:
    """The "train", "validation" (unless its fraction is 0) and "test" curves."""
    if settings.group_column:
        groups = resampled = table[settings.group_column]
    else:
        resampled = _families(table)
        groups = resampled if settings.split == "twist_family" else table.groups[settings.split]
    if settings.split_column:
        with naming(settings.data):
            masks = _with_validation(settings, named_masks(table, settings.split_column), groups)
        remedy = f"Check the column {settings.split_column}."
    else:
        masks = split_masks(
            groups, settings.validation_fraction, settings.test_fraction, settings.seed
        )
        remedy = "Use more curves, or keep less together with split=isogeny_class."
    for name, mask in masks.items():
        if not mask.any():
            raise InputError(
                f"{len(mask):,} curves in {len(set(groups)):,} groups are too few to fill the "
                f"{name} split. {remedy}"
            )
    table = dataclasses.replace(table, groups=table.groups | {RESAMPLED: resampled})
    return {name: table.where(mask) for name, mask in masks.items()}


def describe(settings: Settings, splits: Splits) -> Results:
    """The size of each split, and how much of the test split the training split gives away."""
    test, train = splits["test"], splits["train"]
    leakage = {
        "twin_in_training": float(test.shares("isogeny_class", [train]).mean()),
        "twist_in_training": float(test.shares("twist_family", [train]).mean()),
    }
    if leakage["twist_in_training"]:
        logger.warning(
            "In this split, %.1f%% of the test curves have an isogenous twin in training, and "
            "%.1f%% have a twin or a twist there.",
            *(100 * share for share in leakage.values()),
        )
    if len(test) < FEW_TEST_CURVES:
        logger.warning("The test split has only %d curves, so the scores say little.", len(test))
    if column := settings.split_column or settings.group_column:
        unit = f"the column {column}"
    elif settings.split == "twist_family" and leakage["twist_in_training"]:
        unit = "isogeny class within the one twist family that holds nearly all the curves"
    else:
        unit = settings.split.replace("_", " ")
    return {"curves": {k: len(v) for k, v in splits.items()}, "split_by": unit, "leakage": leakage}


def _families(table: Table) -> np.ndarray:
    """Each curve's twist family. If the data is nearly all one family, its classes stand for it."""
    families = table.groups["twist_family"]
    ((largest, size),) = collections.Counter(families.tolist()).most_common(1)
    if size < _NEARLY_ALL * len(families):
        return families
    classes = table.groups["isogeny_class"]
    return np.where(families == largest, classes.astype(str), families.astype(str))


def _with_validation(settings: Settings, masks: Masks, groups: np.ndarray) -> Masks:
    """If the user names no validation rows, they are whole groups of the training rows."""
    if "validation" in masks or not settings.validation_fraction:
        return masks
    carved = np.zeros(len(groups), bool)
    own = split_masks(groups[masks["train"]], settings.validation_fraction, 0, settings.seed)
    carved[masks["train"]] = own["validation"]
    return {"train": masks["train"] & ~carved, "validation": carved, "test": masks["test"]}
