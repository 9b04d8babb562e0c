"""Exact q-series on FLINT: eta products, Eisenstein series, theta functions and Rademacher sums."""

from arithjax.qseries.eisenstein import e2_eta_power, eisenstein
from arithjax.qseries.eta import chl_counting_function, delta, eta_power, eta_quotient
from arithjax.qseries.rademacher import (
    bessel_parts,
    kloosterman_sum,
    rademacher_coefficient,
    rademacher_terms,
)
from arithjax.qseries.series import QSeries
from arithjax.qseries.theta import theta_expansion

__all__ = [
    "QSeries",
    "bessel_parts",
    "chl_counting_function",
    "delta",
    "e2_eta_power",
    "eisenstein",
    "eta_power",
    "eta_quotient",
    "kloosterman_sum",
    "rademacher_coefficient",
    "rademacher_terms",
    "theta_expansion",
]
