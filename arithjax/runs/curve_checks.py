"""Refusing settings for curves that cannot work."""

import logging

from arithjax.data.curves import kind_and_primes
from arithjax.data.relatives import GROUPS
from arithjax.data.sources import source_of
from arithjax.errors import InputError
from arithjax.runs.curve_splits import conductor_ranges, wanted_columns
from arithjax.runs.models import CNNS, CURVE_MODELS, OWN_MODELS
from arithjax.runs.rules import one_of, whole
from arithjax.runs.settings import Settings

logger = logging.getLogger("arithjax")

_USUAL_PRIMES, _USUAL_PRIMES_OF_A_CNN = 1229, 100
# The compact model's features that rest on the laws of curves, or on their gamma factor.
_WITHOUT_CURVES = {"max_discriminant": 0, "trace_laws": False, "symmetry": False}


def checked(settings: Settings) -> Settings:
    """The settings, with a weight and a number of primes in place of 0."""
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
    settings = _fitted_to_data(settings)
    if settings.weight != 2:
        settings = _for_newforms(settings)
    whole(2).check("num_primes", settings.num_primes)
    if settings.model == "compact" and settings.doubtful_primes > settings.num_primes:
        raise InputError("doubtful_primes must not exceed num_primes.")
    if settings.model in CNNS and settings.num_primes < (least := 2 ** len(settings.channels)):
        raise InputError(
            f"num_primes is {settings.num_primes}, but {len(settings.channels)} poolings need at "
            f"least {least}. Raise num_primes, or list fewer channels."
        )
    return settings


def _fitted_to_data(settings: Settings) -> Settings:
    data, is_source = settings.data, bool(source_of(settings.data))
    if settings.weight == 2 and settings.num_primes and not is_source:
        return settings  # The file need not be read yet.
    kind, given = kind_and_primes(data, wanted_columns(settings))
    if not settings.weight:
        settings = settings.changed(weight=kind.weight)
        if given and not is_source:
            logger.info("The weight is %d, the least whose bound holds every trace.", kind.weight)
    elif settings.weight != kind.weight and (is_source or not given):
        raise InputError(
            f"weight is {settings.weight}, but {data} has weight {kind.weight}. Set weight to 0. "
            f"For rational newforms, the data is newforms:weight={settings.weight}."
        )
    if is_source and 0 < given < settings.num_primes:
        raise InputError(
            f"{data} has {given} traces a row. Lower num_primes, or add the source's option "
            f"primes={settings.num_primes}."
        )
    usual = _USUAL_PRIMES_OF_A_CNN if settings.model in CNNS else _USUAL_PRIMES
    return settings.changed(num_primes=settings.num_primes or min(given or usual, usual))


def _for_newforms(settings: Settings) -> Settings:
    """Without what holds only for elliptic curves."""
    if settings.transfer_ranges:
        raise InputError(
            f"transfer_ranges are of Cremona's curves, but the data has weight {settings.weight}. "
            "Set --config.transfer_ranges='()'."
        )
    if settings.weight % 2 and settings.fakes_per_curve and "sato_tate" in settings.null_model:
        logger.warning(
            "Rational newforms of odd weight have CM, so their zeros alone tell them from "
            "Sato–Tate noise. null_model=random_signs keeps the zeros."
        )
    if settings.model != "compact":
        return settings
    if settings.weight % 2:
        logger.info("The rows do not give their characters, so the smoothed sums use the trivial.")
    if unfit := {k: off for k, off in _WITHOUT_CURVES.items() if getattr(settings, k)}:
        logger.warning("These hold only in weight 2, and are left out: %s.", ", ".join(unfit))
    return settings.changed(**unfit)
