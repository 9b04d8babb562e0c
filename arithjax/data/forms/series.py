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


def _eta_powers(recipe: EtaPowers) -> Iterator[Form]:
    if recipe.random_count:
        draws = np.random.RandomState(DATA_SEED).uniform(size=recipe.random_count)
        weights = (recipe.low + draws * (recipe.high - recipe.low)).round(6)
    else:
        weights = np.arange(2 * recipe.low, 2 * recipe.high + 1) / 2
    positions = recipe.positions
    length = int(positions[-1]) + 1
    for w in sorted(weights.tolist(), key=abs):
        series = (
            qseries.e2_eta_power(w, length) if recipe.with_e2 else qseries.eta_power(2 * w, length)
        )
        logs, signs = series.log_magnitudes()[positions], series.signs()[positions]
        yield Form(f"w={w}", "", series.weight, logs, signs)


def _chl_powers(recipe: ChlPowers) -> Iterator[Form]:
    for power in recipe.sign * np.arange(2, 1001):
        series = qseries.chl_counting_function(recipe.order, recipe.num_coefficients, -int(power))
        yield Form(f"power={power}", "", series.weight, series.log_magnitudes(), series.signs())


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


def _u_coefficients(powers: Sequence[int], recipe: ThetaProducts) -> Iterator[Form]:
    """The first non-zero coefficients of each power of u that has enough of them."""
    order_at_infinity = Fraction(powers[0] + powers[1], 4)
    eta_powers: dict[str, int | Fraction] = {
        "": 0,
        "η^(3k)": -3 * sum(powers),
        "η¹²": -12,
        "Δʲ": -12 * (order_at_infinity + any(powers[2:])),  # The paper's j, with β = 0.
    }
    eta_power = eta_powers[recipe.divisor]
    num_terms = math.floor(recipe.max_q_power - order_at_infinity - Fraction(eta_power, 12)) + 1
    name = ",".join(map(str, powers))
    expansion = qseries.theta_expansion(powers, recipe.max_u_power, num_terms, eta_power)
    for e, series in expansion.items():
        signs = series.signs()
        kept = np.flatnonzero(signs)[: recipe.num_coefficients]
        if len(kept) == recipe.num_coefficients and (e or any(powers[:2])):
            logs = series.log_magnitudes()
            yield Form(f"powers={name} u^{e}", name, series.weight, logs[kept], signs[kept])
