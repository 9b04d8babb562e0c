"""The level and character of a formula, as tables of modular forms give them."""

import math
from fractions import Fraction

from flint import fmpz

from arithjax.qseries.identify.formula import Formula


def level_and_character(formula: Formula) -> tuple[int, str | None]:
    """The level at which the multiplier system is a Dirichlet character, if there is one.

    By Gordon, Hughes and Newman, ∏ η(dτ)^r has a character on Γ₀(N) if 24 divides both Σ d·r and
    Σ r·N/d. Only the second can be met by raising N. Any other formula keeps the least level at
    which it transforms with some multiplier system.
    """
    scale, powers, weight = formula.sample.scale.numerator, formula.eta_powers, formula.weight
    level = formula.level * scale
    if powers is None or any(r.denominator != 1 for r in powers.values()):
        return level, None
    if (formula.leading_exponent * scale).denominator != 1:
        return level, None
    order_at_0 = Fraction(sum(r * formula.level / d for d, r in powers.items()), 24)
    # Up to squares, a factor of half-integral weight gains s at sτ, and η also gains 2.
    odd = [d * scale for d, r in powers.items() if r % 2]
    has_half_form = (weight - Fraction(len(odd), 2)).denominator == 2
    size = math.prod(odd) * 2 ** len(odd) * abs(formula.discriminant) * scale**has_half_form
    core = math.prod(int(p) for p, e in fmpz(size).factor() if e % 2) * (-1) ** (weight % 2 == 1)
    discriminant = core if core % 4 == 1 else 4 * core
    level = math.lcm(level * order_at_0.denominator, discriminant, weight.denominator**2)
    return level, "trivial" if discriminant == 1 else f"({discriminant}/.)"
