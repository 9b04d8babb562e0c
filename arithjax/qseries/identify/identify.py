"""The verdict on a series: each method in turn, and what its answer means."""

import dataclasses
from collections.abc import Iterable, Iterator
from fractions import Fraction
from typing import Any, Literal

from arithjax.errors import InputError
from arithjax.qseries.identify.estimate import Estimate
from arithjax.qseries.identify.forms import form_formula
from arithjax.qseries.identify.formula import MIN_SURPLUS, Formula, power_text
from arithjax.qseries.identify.level import level_and_character
from arithjax.qseries.identify.products import (
    Pattern,
    non_modular_pattern,
    opening_product,
    product_formulas,
    unproven_eta_quotient,
)
from arithjax.qseries.identify.sample import Sample, make_sample
from arithjax.qseries.identify.spaces import MAX_LEVEL, spaces_of_level, with_characters
from arithjax.qseries.series import QSeries
from arithjax.rationals import MAX_COEFFICIENTS, as_rational, as_rationals
from arithjax.records import Record

CONVENTIONS = (
    "q = exp(2πiτ). A series in the nome exp(πiτ) is read as a function of 2τ, of the same weight. "
    "Level N means a law under Γ0(N) with the character given. Where none is given, any multiplier "
    "system is allowed, so η has level 1, and a periodic product has Γ1(N). With steps of q^(1/b), "
    "the level is that of f(bτ)."
)
# With fewer, forms of another weight pass the fits: x² + y² + 10z² gets weight 1 from 12 terms of
# its theta series, and the McKay–Thompson series 11A gets weight 2 from 14.
_MIN_TERMS_TO_ESTIMATE = 16
# A level that the transformation finds is searched if PARI can do so quickly. These limits are
# choices: higher ones confirm more estimates, and take longer.
_MAX_GUIDED_STURM_BOUND = 70
_MAX_GUIDED_STURM_BOUND_OTHERWISE = 20  # For weight 1 and half-integral weight.
# A factor that first shows after this share of the terms changes the weight, but has had no room to
# change the growth. Earlier ones make the fits disagree.
_LATE_SHARE = 1 / 3
_MAX_EXPONENT_DIGITS = 40  # Twice those of a float.
_LEAST_REPORTED_ERROR = 1e-6  # The estimate is rounded to six decimals.


@dataclasses.dataclass(frozen=True)
class SeriesIdentification(Record):
    """What a series is. Fractions are strings such as "-5/2".

    Attributes:
        character: "trivial" or a Kronecker symbol such as "(-4/.)", if the formula has one.
        leading_exponent: the power of q at the first coefficient given, even if that is 0.
        surplus_coefficients: the non-zero coefficients that the formula predicts without fitting.
        weight_estimate: for an estimate, the fitted value. ``weight`` is the nearest half-integer.
    """

    verdict: Literal["confirmed", "estimated", "unknown"]
    weight: str | None = None
    level: int | None = None
    character: str | None = None
    formula: str | None = None
    leading_exponent: str | None = None
    kind: Literal["modular", "quasimodular"] | None = None
    method: str | None = None
    num_coefficients: int = 0
    surplus_coefficients: int | None = None
    weight_estimate: float | None = None
    weight_error: float | None = None
    note: str = ""
    conventions: str = CONVENTIONS


def identify_series(
    coefficients: Iterable[Any] | QSeries,
    leading_exponent: Any = None,
    *,
    step: Any = 1,
    offset: Any = 0,
) -> SeriesIdentification:
    """The weight of Σ coefficients[n]·q^(leading_exponent + n·step), whatever its scale.

    ``offset`` is the first exponent as a file prints it, often without a factor such as q^(1/24).
    It is tried as the leading exponent only if it is a fraction, and only to sharpen an estimate.

    >>> found = identify_series([1, 1, 2, 3, 5, 7, 11, 15, 22, 30])
    >>> found.verdict, found.weight, found.leading_exponent, found.formula
    ('confirmed', '-1/2', '-1/24', 'eta(tau)^-1')
    """
    values, step = as_rationals(coefficients), _as_exponent(step)  # type: ignore[arg-type]
    if not values:
        raise InputError("There are no coefficients. Give the first dozen or more.")
    if step <= 0:
        raise InputError(f"The step between exponents must be positive, not {step}.")
    given = None if leading_exponent is None else _as_exponent(leading_exponent)
    hints = [offset for offset in [_as_exponent(offset)] if offset.denominator > 1]
    if not any(values):
        result = _unknown("Every coefficient is 0.")
    elif sample := make_sample(values, step):
        result = _identify(sample, (len(values) - len(sample)) * step, given, hints)
    else:
        result = _unknown(
            "The denominators are unrelated: their least common multiple has over twice the digits "
            "of the largest. Those of a modular form stay bounded, or are powers of a few primes."
        )
    return dataclasses.replace(result, num_coefficients=len(values))


def _as_exponent(value: Any) -> Fraction:
    exponent = as_rational(value)
    if max(abs(exponent.numerator), exponent.denominator) >= 10**_MAX_EXPONENT_DIGITS:
        raise InputError(f"An exponent or a step may have at most {_MAX_EXPONENT_DIGITS} digits.")
    return exponent


def _identify(
    whole: Sample, skipped: Fraction, given: Fraction | None, hints: list[Fraction]
) -> SeriesIdentification:
    """``skipped`` is the power of q that the leading zeros span."""
    sample, near_miss = whole.compressed(), None
    if len(sample) - sample.terms.count(0) <= MIN_SURPLUS:
        return _unknown(f"It takes over {MIN_SURPLUS} non-zero coefficients. {_guess(sample)}")
    for formula in _formulas(sample, whole):
        if formula.is_complete:
            return _confirmed(formula, skipped, given)
        near_miss = near_miss or formula
    if not near_miss and (product := opening_product(sample)):
        near_miss = product if product.num_agreeing > _LATE_SHARE * len(sample) else None
    if near_miss:
        return _unknown(_describe_near_miss(near_miss, whole, skipped))
    if pattern := non_modular_pattern(sample):
        return _unknown(_describe_pattern(pattern, sample))
    tried = [None, *hints] if given is None else [given]
    exponents = [None if x is None else (x + skipped) / sample.scale for x in tried]
    if not (estimate := next(filter(None, (_estimate(sample, x) for x in exponents)), None)):
        advice = "" if given is not None else " The leading exponent may help too."
        return _unknown(
            f"No formula is certain, and the growth fixes no weight. {_guess(sample)}{advice}"
        )
    for candidate in [sample, whole] if whole.stride > 1 else [sample]:
        level = _level_at(estimate, int(sample.scale / candidate.scale))
        found = _in_estimated_space(candidate, estimate.weight, level)
        if found and found.is_complete:
            return _confirmed(found, skipped, given)
    return _estimated(estimate, sample, whole, skipped)


def _formulas(sample: Sample, whole: Sample) -> Iterator[Formula]:
    yield from (formula for formula in product_formulas(sample) if formula.is_convincing)
    candidates = [sample, whole] if whole.stride > 1 else [sample]
    for candidate in candidates:
        # Below x^(2N), a form of level N can absorb one mistyped term: f(τ) + c·f(Nτ).
        levels = range(1, min(MAX_LEVEL, (len(candidate) - 1) // 2) + 1)
        if found := form_formula(candidate, map(spaces_of_level, levels)):
            yield found


def _estimate(sample: Sample, exponent: Fraction | None) -> Estimate | None:
    # SciPy loads only now, since most series have a formula.
    from arithjax.qseries.identify.cusp_limit import estimate_from_cusp_limit
    from arithjax.qseries.identify.fricke import estimate_from_fricke
    from arithjax.qseries.identify.growth import estimate_from_growth

    if len(sample) < _MIN_TERMS_TO_ESTIMATE or abs(exponent or Fraction(0)) > MAX_COEFFICIENTS:
        return None
    methods = (estimate_from_fricke, estimate_from_growth, estimate_from_cusp_limit)
    return next(filter(None, (method(sample, exponent) for method in methods)), None)


def _level_at(estimate: Estimate, scale: int) -> int | None:
    """That of f(scale·τ). If this clears the exponent's denominator, the cusp 0 needs it too."""
    if estimate.level is None or estimate.leading_exponent is None:
        return None
    denominator = estimate.leading_exponent.denominator
    return estimate.level * scale * (1 if scale % denominator else denominator)


def _in_estimated_space(sample: Sample, weight: Fraction, level: int | None) -> Formula | None:
    if not level or weight <= 0:
        return None
    is_quick = weight >= 2 and weight.denominator == 1
    limit = _MAX_GUIDED_STURM_BOUND if is_quick else _MAX_GUIDED_STURM_BOUND_OTHERWISE
    spaces = with_characters(level, weight)
    return form_formula(sample, ([space] for space in spaces if space.sturm_bound <= limit))


def _confirmed(formula: Formula, skipped: Fraction, given: Fraction | None) -> SeriesIdentification:
    scale = formula.sample.scale
    exponent = formula.leading_exponent * scale - skipped
    if given not in (None, exponent):
        return _unknown(
            f"The coefficients are those of {formula.text}, of weight {formula.weight}. But that "
            f"has the leading exponent {exponent}, and with {given} they are not modular. Correct "
            "the leading exponent, or leave it out."
        )
    return SeriesIdentification(
        "confirmed",
        str(formula.weight),
        *level_and_character(formula),
        formula.text,
        str(exponent),
        "quasimodular" if formula.is_quasimodular else "modular",
        formula.method,
        surplus_coefficients=formula.surplus,
        note=f"The formula gives every coefficient, and {formula.surplus:,} non-zero ones were not "
        "used to fit it. This is agreement to the given order, not a proof.",
    )


def _estimated(
    estimate: Estimate, sample: Sample, whole: Sample, skipped: Fraction
) -> SeriesIdentification:
    exponent, reach = estimate.leading_exponent, ""
    if estimate.num_tested:
        count = (estimate.num_tested - 1) * whole.stride + 1 + skipped / whole.scale
        reach = f" The test feels only the first {count} coefficients."
    return SeriesIdentification(
        "estimated",
        str(estimate.weight),
        level=_level_at(estimate, sample.scale.numerator),
        leading_exponent=None if exponent is None else str(exponent * sample.scale - skipped),
        method=estimate.method,
        weight_estimate=round(estimate.value, 6) + 0.0,
        weight_error=float(f"{max(estimate.error, _LEAST_REPORTED_ERROR):.2g}"),
        note="No exact formula was found. This weight holds only if the series is modular or mock "
        f"modular, which an estimate cannot show.{reach}",
    )


def _guess(sample: Sample) -> str:
    """An eta quotient that fits too few terms to count, and what would settle it."""
    if not (formula := unproven_eta_quotient(sample)):
        return "If it is modular, more coefficients may tell."
    return (
        f"They fit {formula.text}, of weight {formula.weight}, with a surplus of only "
        f"{formula.surplus}. A dozen more non-zero coefficients would test that."
    )


def _describe_near_miss(formula: Formula, whole: Sample, skipped: Fraction) -> str:
    count = (formula.num_agreeing * formula.sample.scale + skipped) / whole.scale
    return (
        f"The first {count} coefficients are those of {formula.text}, of weight {formula.weight}, "
        f"but the next is not. The series is another, or there is a slip at number {count + 1}."
    )


def _describe_pattern(pattern: Pattern, sample: Sample) -> str:
    flaw = "are not symmetric" if pattern.start == 1 else f"only from n = {pattern.start} on"
    return (
        f"As a product of (1 - x^n)^e(n) in x = {power_text('q', sample.scale)}, the exponents up "
        f"to n = {len(sample) - 1} have period {pattern.period}, but {flaw}. If that goes on, the "
        "series is not modular."
    )


def _unknown(note: str) -> SeriesIdentification:
    return SeriesIdentification("unknown", note=note)
