"""Refusing settings for curves that cannot work."""

import logging

from arithjax.data.curves import list_curves
from arithjax.data.relatives import GROUPS
from arithjax.data.sources import source_of
from arithjax.errors import InputError
from arithjax.runs.curve_splits import conductor_ranges, wanted_columns
from arithjax.runs.models import CNNS, CURVE_MODELS, OWN_MODELS
from arithjax.runs.rules import one_of, whole
from arithjax.runs.settings import Settings

logger = logging.getLogger("arithjax")

_USUAL_PRIMES, _USUAL_PRIMES_OF_A_CNN = 1229, 100


def checked(settings: Settings) -> Settings:
    """The settings, with a number of primes in place of 0."""
    one_of(GROUPS).check("split", settings.split)
    one_of([*CURVE_MODELS, *OWN_MODELS]).check("model", settings.model)
    if settings.validation_fraction + settings.test_fraction >= 1:
        raise InputError("validation_fraction and test_fraction must add up to less than 1.")
    if settings.patience and not settings.validation_fraction:
        raise InputError("patience needs a validation split. Set it to 0, or raise the fraction.")
    limits = (settings.min_conductor, settings.max_conductor or 9_999, settings.extra_ranges)
    if not conductor_ranges(settings) and limits != (1, 9_999, ()):
        logger.warning(
            "The conductor ranges do not apply to %s, which is used whole.", settings.data
        )
    if not settings.num_primes:
        settings = settings.changed(num_primes=_usual_primes(settings))
    whole(2).check("num_primes", settings.num_primes)
    if settings.model == "compact" and settings.doubtful_primes > settings.num_primes:
        raise InputError("doubtful_primes must not exceed num_primes.")
    if settings.model in CNNS and settings.num_primes < (least := 2 ** len(settings.channels)):
        raise InputError(
            f"num_primes is {settings.num_primes}, but {len(settings.channels)} poolings need at "
            f"least {least}. Raise num_primes, or list fewer channels."
        )
    return settings


def _usual_primes(settings: Settings) -> int:
    """A file of traces may have fewer."""
    usual = _USUAL_PRIMES_OF_A_CNN if settings.model in CNNS else _USUAL_PRIMES
    if source_of(settings.data):
        return usual
    return min(
        list_curves(settings.data, (), wanted_columns(settings)).rows.shape[1] or usual, usual
    )
