"""The exact coefficients behind each row, as logarithms and signs. This is what needs FLINT."""

import functools
import itertools
import math
from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np

from arithjax import qseries
from arithjax.data.forms.rows import (
    DATA_SEED,
    ChlPowers,
    EtaPowers,
    RademacherSums,
    Recipe,
    ThetaProducts,
)

_MAX_C = 10
_RADEMACHER_WEIGHTS = [Fraction(-n, 2) for n in range(24, 201)]
_RADEMACHER_EXPONENTS = range(1, 34)


class Form(NamedTuple):
    """``powers`` is (k, l, m, n) for theta functions, and otherwise empty."""

    name: str
    powers: str
    weight: Fraction
    log_magnitudes: np.ndarray
    signs: np.ndarray


def family_arrays(recipe: Recipe) -> dict[str, np.ndarray]:
    """A column for each field of ``Form``."""
    makers: dict[type, Any] = {
        EtaPowers: _eta_powers,
        RademacherSums: _rademacher_sums,
        ThetaProducts: _theta_products,
        ChlPowers: _chl_powers,
    }
    names, powers, weights, logs, signs = zip(*makers[type(recipe)](recipe), strict=True)
    return {
        "names": np.array(names),
        "powers": np.array(powers),
        "weights": np.array(weights, float),
        "log_magnitudes": np.array(logs),
        "signs": np.array(signs, np.int8),
    }


def whole_series(
    recipe: EtaPowers | ChlPowers | ThetaProducts, name: str, num_terms: int
) -> qseries.QSeries:
    """The form that has this name in the recipe's family, with no coefficient left out."""
    parameters = name.partition("=")[2]
    if isinstance(recipe, EtaPowers):
        w = float(parameters)
        if recipe.with_e2:
            return qseries.e2_eta_power(w, num_terms)
        return qseries.eta_power(2 * w, num_terms)
    if isinstance(recipe, ChlPowers):
        return qseries.chl_counting_function(recipe.order, num_terms, -int(parameters))
    *powers, e = map(int, parameters.replace(" u^", ",").split(","))
    return qseries.theta_expansion(powers, e, num_terms, _divisor_power(powers, recipe))[e]


def _eta_powers(recipe: EtaPowers) -> Iterator[Form]:
    if recipe.random_count:
        draws = np.random.RandomState(DATA_SEED).uniform(size=recipe.random_count)
        weights = (recipe.low + draws * (recipe.high - recipe.low)).round(6)
    else:
        weights = np.arange(2 * recipe.low, 2 * recipe.high + 1) / 2
    positions = recipe.positions
    length = int(positions[-1]) + 1
    for w in sorted(weights.tolist(), key=abs):
        series = whole_series(recipe, name := f"w={w}", length)
        logs, signs = series.log_magnitudes()[positions], series.signs()[positions]
        yield Form(name, "", series.weight, logs, signs)


def _chl_powers(recipe: ChlPowers) -> Iterator[Form]:
    for power in recipe.sign * np.arange(2, 1001):
        series = whole_series(recipe, name := f"power={power}", recipe.num_coefficients)
        yield Form(name, "", series.weight, series.log_magnitudes(), series.signs())


def _rademacher_sums(recipe: RademacherSums) -> Iterator[Form]:
    made_real = abs if recipe.made_real == "abs" else lambda term: term.real
    for w in _RADEMACHER_WEIGHTS:
        sums: list[Any] = []
        for first, second in _bessel_parts(w)[: recipe.num_coefficients]:
            both = [a + b for a, b in zip(first, second, strict=True)]
            terms = {"first": first, "second": second, "both": both}[recipe.part]
            sums.append(sum(map(made_real, terms)))
        signs = np.array([(total > 0) - (total < 0) for total in sums])
        logs = np.where(signs != 0, [float(abs(total).log()) for total in sums], -np.inf)
        yield Form(f"w={float(w)}", "", w + 2, logs, signs)


@functools.cache  # Five rows share these.
def _bessel_parts(w: Fraction) -> list[tuple[list[Any], list[Any]]]:
    """As the authors do, at whole exponents of q, whether or not the series has such terms."""
    indices = (exponent - w / 12 for exponent in _RADEMACHER_EXPONENTS)
    return [qseries.bessel_parts(w, n, _MAX_C, multiplier=False) for n in indices]


def _theta_products(recipe: ThetaProducts) -> Iterator[Form]:
    span = range(recipe.low, recipe.high + 1)
    tuples = list(itertools.product(*(span if t in recipe.thetas else [0] for t in (1, 2, 3, 4))))
    if recipe.sign:
        tuples = [powers for powers in tuples if sum(powers) * recipe.sign > 0]
        tuples = [tuples[i] for i in np.random.RandomState(DATA_SEED).permutation(len(tuples))]
    forms = (form for powers in tuples for form in _u_coefficients(powers, recipe))
    return itertools.islice(forms, recipe.sample_size or None)


def _order_at_infinity(powers: Sequence[int]) -> Fraction:
    return Fraction(powers[0] + powers[1], 4)


def _divisor_power(powers: Sequence[int], recipe: ThetaProducts) -> int | Fraction:
    """The power of η by which the product of thetas is multiplied."""
    eta_powers: dict[str, int | Fraction] = {
        "": 0,
        "η^(3k)": -3 * sum(powers),
        "η¹²": -12,
        "Δʲ": -12 * (_order_at_infinity(powers) + any(powers[2:])),  # The paper's j, with β = 0.
    }
    return eta_powers[recipe.divisor]


def _u_coefficients(powers: Sequence[int], recipe: ThetaProducts) -> Iterator[Form]:
    """The first non-zero coefficients of each power of u that has enough of them."""
    eta_power = _divisor_power(powers, recipe)
    first_exponent = _order_at_infinity(powers) + Fraction(eta_power, 12)
    num_terms = math.floor(recipe.max_q_power - first_exponent) + 1
    name = ",".join(map(str, powers))
    expansion = qseries.theta_expansion(powers, recipe.max_u_power, num_terms, eta_power)
    for e, series in expansion.items():
        signs = series.signs()
        kept = np.flatnonzero(signs)[: recipe.num_coefficients]
        if len(kept) == recipe.num_coefficients and (e or any(powers[:2])):
            logs = series.log_magnitudes()
            yield Form(f"powers={name} u^{e}", name, series.weight, logs[kept], signs[kept])
