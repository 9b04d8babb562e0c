"""The rows of Tables 1 to 6 and of the CHL families: what each holds, and what the authors got."""

import dataclasses
from typing import Literal, NamedTuple

from arithjax.errors import InputError


class EtaPowers(NamedTuple):
    """η^(2w) or 2·E₂·η^(2w), for w in half steps or at ``random_count`` random reals."""

    low: float
    high: float
    num_coefficients: int
    with_e2: bool = False
    first_position: int = 0
    slice_of: int = 0  # If set, the positions are one random choice among this many.
    random_count: int = 0


class RademacherSums(NamedTuple):
    """The paper's expansion of 2·E₂·η^(2w) at q¹, q², …, with each polar term made real."""

    num_coefficients: int
    part: Literal["both", "first", "second"]
    made_real: Literal["abs", "real"]


class ThetaProducts(NamedTuple):
    """The u-expansion of products of the ``thetas``, each to every power from low to high."""

    thetas: tuple[int, ...]
    low: int
    high: int
    max_q_power: int
    max_u_power: int
    num_coefficients: int
    divisor: Literal["", "η^(3k)", "η¹²", "Δʲ"] = ""
    sign: int = 0  # If set, a sample of ``sample_size`` forms whose powers' sum has this sign.
    sample_size: int = 0


class ChlPowers(NamedTuple):
    """The powers 2 to 1,000, times ``sign``, of (η(τ)·η(Nτ))^(24/(N + 1))."""

    order: int
    sign: int
    num_coefficients: int = 30


Recipe = EtaPowers | RademacherSums | ThetaProducts | ChlPowers


@dataclasses.dataclass(frozen=True)
class Row:
    description: str
    recipe: Recipe
    paper_size: int
    paper_error_percent: float

    @property
    def is_normalised(self) -> bool:
        """Tables 1 and 2 scale each row to length 1. The others take log |c| as it is."""
        return isinstance(self.recipe, EtaPowers | RademacherSums)

    @property
    def label_shift(self) -> int:
        """The true weight less the paper's label, which in Table 2 leaves out the weight of E₂."""
        has_e2 = isinstance(self.recipe, RademacherSums) or getattr(self.recipe, "with_e2", False)
        return 2 * has_e2


def _theta_row(recipe: ThetaProducts, size: int, error: float) -> Row:
    product = "".join(f"θ{'₁₂₃₄'[t - 1]}{p}" for t, p in zip(recipe.thetas, "ᵏˡᵐⁿ", strict=False))
    name = product + (f"/{recipe.divisor}" if recipe.divisor else "")
    sample = f", a sample with {'negative' if recipe.sign < 0 else 'positive'} sum"
    powers = f"powers {recipe.low} to {recipe.high}".replace("-", "−")
    return Row(f"{name}, {powers}{sample if recipe.sign else ''}", recipe, size, error)


def _table_6_row(n_c: int, divisor: Literal["", "Δʲ"], sign: int, size: int, error: float) -> Row:
    recipe = ThetaProducts(_ALL, -5, 5, 50, 70, n_c, divisor, sign=sign, sample_size=size)
    return _theta_row(recipe, size, error)


def _chl_rows(sign: int, errors: tuple[float, ...]) -> list[Row]:
    powers = "2 to 1,000" if sign > 0 else "−2 to −1,000"
    return [
        Row(f"N = {order}, powers {powers}", ChlPowers(order, sign), 999, error)
        for order, error in zip((1, 2, 3, 5, 7), errors, strict=True)
    ]


_ALL = (1, 2, 3, 4)
_TABLES = {
    "T1": [
        Row("η²ʷ, negative half steps", EtaPowers(-200, -0.5, 30), 400, 0.16),
        Row("η²ʷ, random negative reals", EtaPowers(-300, -0.5, 50, random_count=500), 500, 0.21),
        Row("η²ʷ, positive half steps", EtaPowers(0.5, 200, 30), 400, 35.59),
        Row("η²ʷ, negative, a random slice", EtaPowers(-200, -0.5, 20, slice_of=50), 400, 0.04),
    ],
    "T2": [
        Row("2E₂η²ʷ, negative", EtaPowers(-200, -0.5, 30, True), 400, 0.04),
        Row("2E₂η²ʷ, from the 11th coefficient", EtaPowers(-200, -0.5, 30, True, 10), 400, 0.14),
        Row("2E₂η²ʷ, positive", EtaPowers(0.5, 100, 30, True), 200, 383.27),
        Row("Kloosterman sums", RademacherSums(30, "both", "abs"), 200, 0.03),
        Row("I(−w−1) part, absolute value", RademacherSums(33, "first", "abs"), 200, 0.01),
        Row("I(−w−1) part, real part", RademacherSums(33, "first", "real"), 200, 0.09),
        Row("I(−w) part, absolute value", RademacherSums(33, "second", "abs"), 200, 0.04),
        Row("I(−w) part, real part", RademacherSums(33, "second", "real"), 200, 0.17),
    ],
    "T3": [
        _theta_row(ThetaProducts((1,), 1, 50, 70, 80, 26), 1360, 0.26),
        _theta_row(ThetaProducts((1,), -40, -1, 50, 60, 26), 1640, 4.54),
        _theta_row(ThetaProducts((1,), -40, 40, 50, 60, 25), 1808, 6.13),
        _theta_row(ThetaProducts((2,), 1, 50, 70, 80, 26), 2009, 0.12),
        _theta_row(ThetaProducts((2,), -40, -1, 50, 60, 26), 1240, 2.48),
        _theta_row(ThetaProducts((2,), -40, 40, 50, 60, 22), 2170, 2.16),
        _theta_row(ThetaProducts((3,), 1, 40, 50, 60, 24), 1170, 0.13),
        _theta_row(ThetaProducts((3,), -40, -1, 50, 60, 50), 1200, 0.54),
        _theta_row(ThetaProducts((3,), -40, 40, 50, 60, 24), 2370, 0.31),
        _theta_row(ThetaProducts((4,), 1, 40, 50, 60, 24), 1170, 0.10),
        _theta_row(ThetaProducts((4,), -40, -1, 50, 60, 50), 1200, 0.80),
        _theta_row(ThetaProducts((4,), -40, 40, 50, 60, 24), 2340, 0.38),
    ],
    "T4": [
        _theta_row(ThetaProducts((1,), 1, 50, 70, 80, 26, "η^(3k)"), 1350, 0.38),
        _theta_row(ThetaProducts((1,), -40, -1, 50, 60, 25, "η^(3k)"), 1600, 0.17),
        _theta_row(ThetaProducts((1,), -40, 40, 50, 60, 25, "η^(3k)"), 2380, 0.32),
        _theta_row(ThetaProducts((2,), 1, 50, 70, 80, 26, "η^(3k)"), 2050, 0.89),
        _theta_row(ThetaProducts((2,), -50, -1, 70, 80, 35, "η^(3k)"), 2050, 0.46),
        _theta_row(ThetaProducts((2,), -50, 50, 70, 80, 35, "η^(3k)"), 4098, 1.06),
        _theta_row(ThetaProducts((3,), 1, 40, 50, 60, 24, "η¹²"), 1200, 0.29),
        _theta_row(ThetaProducts((3,), -40, -1, 50, 60, 51, "η¹²"), 1200, 0.24),
        _theta_row(ThetaProducts((3,), -40, 40, 50, 60, 50, "η¹²"), 2400, 0.41),
        _theta_row(ThetaProducts((4,), 1, 40, 50, 60, 24, "η¹²"), 1200, 0.49),
        _theta_row(ThetaProducts((4,), -40, -1, 50, 60, 51, "η¹²"), 1200, 0.44),
        _theta_row(ThetaProducts((4,), -40, 40, 50, 60, 50, "η¹²"), 2400, 0.48),
    ],
    "T5": [
        _theta_row(ThetaProducts((1, 2), 1, 20, 70, 80, 26), 14193, 0.35),
        _theta_row(ThetaProducts((1, 2), -5, -1, 50, 60, 26), 803, 7.05),
        _theta_row(ThetaProducts((3, 4), 1, 20, 70, 80, 35), 15960, 0.08),
        _theta_row(ThetaProducts((3, 4), -5, -1, 50, 60, 25), 750, 0.67),
        _theta_row(ThetaProducts(_ALL, 1, 5, 70, 80, 53), 19598, 0.11),
        _theta_row(ThetaProducts(_ALL, -2, 0, 50, 60, 40), 1416, 1.15),
        _theta_row(ThetaProducts(_ALL, 1, 5, 50, 60, 25, "Δʲ"), 18239, 2.79),
        _theta_row(ThetaProducts(_ALL, -2, 0, 40, 50, 39, "Δʲ"), 1416, 1.15),
    ],
    "T6": [
        _table_6_row(43, "", 1, 2867, 3.89),
        _table_6_row(36, "", -1, 7221, 6.32),
        _table_6_row(43, "Δʲ", 1, 2867, 4.22),
        _table_6_row(25, "Δʲ", -1, 978, 13.34),
    ],
    # From Tables 2 and 3 of the authors' later revision.
    "CHL": _chl_rows(1, (0.622, 0.837, 0.998, 1.89, 0.996))
    + _chl_rows(-1, (0.641, 0.520, 0.522, 0.836, 0.816)),
}
ROWS = {f"{table}.{i}": row for table, rows in _TABLES.items() for i, row in enumerate(rows, 1)}


def select_rows(names: str) -> list[str]:
    """The rows that a list such as "T1,T3.2" names, in the tables' order."""
    wanted = set(names.upper().replace(",", " ").split())
    if unknown := wanted - {*_TABLES, *ROWS}:
        known = ", ".join(f"{table}.1 to {table}.{len(rows)}" for table, rows in _TABLES.items())
        raise InputError(
            f"There is no row {min(unknown)}. Name tables or rows, as in T1,T3.2. The rows are "
            f"{known}."
        )
    return [name for name in ROWS if wanted & {name, name.partition(".")[0]}]
