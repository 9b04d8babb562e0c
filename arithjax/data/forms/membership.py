"""What a row's model reads of a user's series, and whether the series is in the row's family.

Nearness to the training forms cannot decide that: η(29τ)/Δ and 1/Δ differ in weight, but agree to
ten digits in each of their first 50 coefficients. So the series is compared with each form, as
closely as its own numbers allow.
"""

import math
import statistics
import sys
from collections.abc import Sequence
from decimal import Context
from fractions import Fraction

import numpy as np

from arithjax.data.forms.rows import EtaPowers, RademacherSums, Row, ThetaProducts
from arithjax.data.table import Table
from arithjax.encoders.envelope import as_coefficients, normalised

# On log |c|. Rounding to six digits moves it by up to 5·10⁻⁶, and a row's length by as much again.
_COARSE_TOLERANCE = 1e-5
# Likewise 10⁻¹³ at 14 digits. Logarithms near 1,000, of exact numerators, each add as much.
_FINE_DIGITS, _FINE_TOLERANCE = 14, 1e-12
_WHOLE_IN_A_FLOAT = 2**53
_MAX_COMPARED = 200  # Bounds the time that the longest theta expansion takes to a few seconds.
_TERMS_PER_COEFFICIENT = 3  # Theta rows keep 22 or more non-zero coefficients of about 66 terms.


def is_long_enough(row: Row, series: Sequence[Fraction]) -> bool:
    chosen = _chosen(row, series)
    return len(chosen) == row.recipe.num_coefficients and any(chosen)


def read_by(row: Row, series: Sequence[Fraction]) -> np.ndarray:
    """The coefficients that the row's model reads, as a table of one form."""
    return _as_row(row, _chosen(row, series))


def weight_in_family(row: Row, forms: Table, series: Sequence[Fraction]) -> float | None:
    """The weight of the family's form that the series is, or None if it is none of them.

    ``forms`` is the row's data. Tables 1 and 2 allow any positive factor.
    """
    recipe, inputs = row.recipe, read_by(row, series)
    if isinstance(recipe, EtaPowers) and recipe.random_count:
        return _real_weight(row, recipe, series)
    if isinstance(recipe, RademacherSums) or _is_saved_slice(row, series):  # No more to compare.
        weights = forms["weight"][_agree(inputs, forms.rows, _tolerance(series))]
        return next(iter(weights.tolist()), None)
    near = np.flatnonzero(_agree_in_size(inputs, forms.rows, _COARSE_TOLERANCE))
    found = (forms["weight"][i] for i in near if _is_form(row, forms.names[i], series))
    return next(map(float, found), None)


def _chosen(row: Row, series: Sequence[Fraction]) -> list[Fraction]:
    recipe, terms = row.recipe, _from_first_term(series)
    if isinstance(recipe, ThetaProducts):
        return [c for c in terms if c][: recipe.num_coefficients]
    if _is_saved_slice(row, series):
        return list(series)
    if isinstance(recipe, EtaPowers):
        return [terms[i] for i in recipe.positions if i < len(terms)]
    return terms[: recipe.num_coefficients]


def _is_saved_slice(row: Row, series: Sequence[Fraction]) -> bool:
    """Where a row skips coefficients, the paper's data holds only those that are read."""
    recipe = row.recipe
    skips = isinstance(recipe, EtaPowers) and bool(recipe.first_position or recipe.slice_of)
    return skips and len(series) == recipe.num_coefficients


def _real_weight(row: Row, recipe: EtaPowers, series: Sequence[Fraction]) -> float | None:
    """For the family η²ʷ with any real w in a range. There c₁/c₀ = −2w."""
    first, second, *_ = _from_first_term(series)
    if not 2 * recipe.low <= (ratio := -second / first / 2) < 0:
        return None
    # A float's error in the ratio grows in later terms, so shorter decimals are tried too.
    decimals = dict.fromkeys(float(f"{float(ratio):.{digits}g}") for digits in range(14, 0, -1))
    in_range = (w for w in decimals if recipe.low <= w <= recipe.high)
    return next((w for w in in_range if _is_form(row, f"w={w}", series)), None)


def _is_form(row: Row, name: str, series: Sequence[Fraction]) -> bool:
    """Signs, zeros and the terms that the model does not read count too."""
    from arithjax.data.forms.series import whole_series  # Loads FLINT.

    recipe, given = row.recipe, _without_gaps(series)[:_MAX_COMPARED]
    is_theta = isinstance(recipe, ThetaProducts)
    num_terms = len(given) * (_TERMS_PER_COEFFICIENT if is_theta else 1)
    form = _without_gaps(whole_series(recipe, name, num_terms).coefficients)  # type: ignore[arg-type]
    if is_theta and all(_from_first_term(series)):  # The paper deletes zeros, and saves no signs.
        is_unsigned = min(given) > 0
        form = [abs(c) if is_unsigned else c for c in form if c]
    length = min(len(given), len(form))
    given, form = given[:length], form[:length]
    if _is_exact(given) and any(
        a * form[0] != b * given[0] for a, b in zip(given, form, strict=True)
    ):
        return False
    return bool(_agree(_as_row(row, given), _as_row(row, form), _tolerance(given))[0])


def _is_exact(series: Sequence[Fraction]) -> bool:
    """Whether it consists of whole numbers, other than those that large floats print as."""
    if any(c.denominator != 1 for c in series):
        return False
    if not _WHOLE_IN_A_FLOAT < max(map(abs, series)) < sys.float_info.max:
        return True
    return any(Fraction(str(float(c))) != c for c in series)


def _tolerance(series: Sequence[Fraction]) -> float:
    """By the number of digits that the typical coefficient is given to."""
    rounded = Context(prec=_FINE_DIGITS - 1).divide
    is_long = (rounded(c.numerator, c.denominator) != c for c in series if c)
    return _FINE_TOLERANCE if statistics.median_low(is_long) else _COARSE_TOLERANCE


def _from_first_term(series: Sequence[Fraction]) -> list[Fraction]:
    return list(series[next(i for i, c in enumerate(series) if c) :])


def _without_gaps(series: Sequence[Fraction]) -> list[Fraction]:
    """From the first term, and in qᵈ if it is a series in qᵈ: f(dτ) has the weight of f(τ)."""
    terms = _from_first_term(series)
    return terms[:: math.gcd(*(i for i, c in enumerate(terms) if c)) or 1]


def _as_row(row: Row, terms: Sequence[Fraction]) -> np.ndarray:
    logs = [math.log(abs(c.numerator)) - math.log(c.denominator) if c else -np.inf for c in terms]
    coefficients = as_coefficients([logs], [[(c > 0) - (c < 0) for c in terms]])
    return normalised(coefficients) if row.is_normalised else coefficients


def _agree_in_size(given: np.ndarray, forms: np.ndarray, tolerance: float) -> np.ndarray:
    logs = given["log_magnitude"], forms["log_magnitude"]
    return np.isclose(*logs, rtol=0, atol=tolerance).all(axis=1)


def _agree(given: np.ndarray, forms: np.ndarray, tolerance: float) -> np.ndarray:
    return _agree_in_size(given, forms, tolerance) & (given["sign"] == forms["sign"]).all(axis=1)
