"""Eisenstein series with constant term 1, in q = exp(2πiτ)."""

from flint import fmpq, fmpz

from arithjax.errors import InputError
from arithjax.qseries.eta import eta_power
from arithjax.qseries.series import QSeries, Real, as_num_terms, series_of
from arithjax.rationals import as_count, as_rational

_MAX_WEIGHT = 1000


def eisenstein(weight: int, num_terms: int) -> QSeries:
    """E_k = 1 − (2k/B_k)·Σ σ_{k−1}(n)·qⁿ for even k. E₂ is only quasimodular.

    >>> eisenstein(4, 4).coefficients
    [1, 240, 2160, 6720]
    """
    weight = as_count("weight", weight, 2, _MAX_WEIGHT)
    num_terms = as_num_terms(num_terms)
    if weight % 2:
        raise InputError(f"An Eisenstein series of level 1 has even weight, not {weight}.")
    scale = -2 * weight / fmpq.bernoulli(weight)
    terms = {n: scale * fmpz(n).divisor_sigma(weight - 1) for n in range(1, num_terms)}
    return series_of(terms | {0: 1}, num_terms, 0, weight)


def e2_eta_power(w: Real, num_terms: int) -> QSeries:
    """2·E₂·η^(2w). The paper labels it by w, and its weight is w + 2."""
    return 2 * eisenstein(2, num_terms) * eta_power(2 * as_rational(w), num_terms)
