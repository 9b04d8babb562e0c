"""The verdict on a series: each method in turn, and what its answer means."""

import dataclasses
from collections.abc import Iterable, Iterator
from fractions import Fraction
from typing import Any, Literal

from arithjax.errors import InputError
from arithjax.qseries.identify.estimate import Estimate
from arithjax.qseries.identify.forms import form_formula
from arithjax.qseries.identify.formula import MIN_SURPLUS, Formula
from arithjax.qseries.identify.products import (
    asymmetric_period,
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
    "Level N means a law under Γ0(N), or Γ1(N) for a periodic product, with some multiplier "
    "system: η has level 1. With steps of q^(1/b), the level is that of f(bτ)."
)
# With fewer, forms of another weight pass the fits: x² + y² + 10z² gets weight 1 from 12 terms of
# its theta series, and the McKay–Thompson series 11A gets weight 2 from 14.
_MIN_TERMS_TO_ESTIMATE = 16
# A level that the transformation finds is searched if PARI can do so quickly. These limits are
# choices: higher ones confirm more estimates, and take longer.
_MAX_GUIDED_STURM_BOUND = 70
_MAX_GUIDED_STURM_BOUND_OTHERWISE = 20  # For weight 1 and half-integral weight.
_LEAST_REPORTED_ERROR = 1e-6  # The estimate is rounded to six decimals.


@dataclasses.dataclass(frozen=True)
class SeriesIdentification(Record):
    """What a series is. Fractions are strings such as "-5/2".

    Attributes:
        leading_exponent: the power of q at the first coefficient given, even if that is 0.
        surplus_coefficients: the non-zero coefficients that the formula predicts without fitting.
        weight_estimate: for an estimate, the fitted value. ``weight`` is the nearest half-integer.
    """

    verdict: Literal["confirmed", "estimated", "unknown"]
    weight: str | None = None
    level: int | None = None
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
    listed = coefficients.coefficients if isinstance(coefficients, QSeries) else coefficients
    values, step = as_rationals(listed), as_rational(step)
    if not 0 < len(values) <= MAX_COEFFICIENTS:
        raise InputError(f"Give from 1 to {MAX_COEFFICIENTS:,} coefficients, not {len(values):,}.")
    if step <= 0:
        raise InputError(f"The step between exponents must be positive, not {step}.")
    given = None if leading_exponent is None else as_rational(leading_exponent)
    hints = [offset for offset in [as_rational(offset)] if offset.denominator > 1]
    if any(values):
        sample = make_sample(values, step)
        result = _identify(sample, (len(values) - len(sample)) * step, given, hints)
    else:
        result = _unknown("Every coefficient is 0.")
    return dataclasses.replace(result, num_coefficients=len(values))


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
    if near_miss:
        return _unknown(_describe_near_miss(near_miss, whole, skipped))
    if period := asymmetric_period(sample):
        return _unknown(
            f"It is a product whose exponents have period {period * whole.stride}, but are not "
            "symmetric. No modular form is such a product."
        )
    tried = [None, *hints] if given is None else [given]
    exponents = [None if x is None else (x + skipped) / sample.scale for x in tried]
    if not (estimate := next(filter(None, (_estimate(sample, x) for x in exponents)), None)):
        advice = "" if given is not None else " The leading exponent may help too."
        return _unknown(
            f"No formula is certain, and the growth fixes no weight. {_guess(sample)}{advice}"
        )
    formula_at_level = _in_estimated_space(sample, estimate)
    if formula_at_level and formula_at_level.is_complete:
        return _confirmed(formula_at_level, skipped, given)
    return _estimated(estimate, sample, skipped)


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


def _in_estimated_space(sample: Sample, estimate: Estimate) -> Formula | None:
    weight = estimate.weight
    if not estimate.level or weight <= 0:
        return None
    is_quick = weight >= 2 and weight.denominator == 1
    limit = _MAX_GUIDED_STURM_BOUND if is_quick else _MAX_GUIDED_STURM_BOUND_OTHERWISE
    spaces = with_characters(estimate.level, weight)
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
        formula.level * scale.numerator,
        formula.text,
        str(exponent),
        "quasimodular" if formula.is_quasimodular else "modular",
        formula.method,
        surplus_coefficients=formula.surplus,
        note=f"The formula gives every coefficient, and {formula.surplus:,} non-zero ones were not "
        "used to fit it. This is agreement to the given order, not a proof.",
    )


def _estimated(estimate: Estimate, sample: Sample, skipped: Fraction) -> SeriesIdentification:
    exponent = estimate.leading_exponent
    return SeriesIdentification(
        "estimated",
        str(estimate.weight),
        level=estimate.level and estimate.level * sample.scale.numerator,
        leading_exponent=None if exponent is None else str(exponent * sample.scale - skipped),
        method=estimate.method,
        weight_estimate=round(estimate.value, 6) + 0.0,
        weight_error=float(f"{max(estimate.error, _LEAST_REPORTED_ERROR):.2g}"),
        note="No exact formula was found. This weight holds only if the series is modular or mock "
        "modular, which an estimate cannot show.",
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
        f"but the next is not. Check coefficient number {count + 1}."
    )


def _unknown(note: str) -> SeriesIdentification:
    return SeriesIdentification("unknown", note=note)
