"""The rows of Tables 1 to 6 and of the CHL families: what each holds, and what the authors got."""

import dataclasses
from typing import Literal, NamedTuple, cast

import numpy as np

from arithjax.errors import InputError

DATA_SEED = 0  # A row's data is the same for every run.


class EtaPowers(NamedTuple):
    """η^(2w) or 2·E₂·η^(2w), for w in half steps or at ``random_count`` random reals."""

    low: float
    high: float
    num_coefficients: int
    with_e2: bool = False
    first_position: int = 0
    slice_of: int = 0  # If set, the positions are one random choice among this many.
    random_count: int = 0

    @property
    def positions(self) -> np.ndarray:
        """Of the coefficients read, counted from the series' first term, zeros included."""
        if not self.slice_of:
            return self.first_position + np.arange(self.num_coefficients)
        shuffled = np.random.RandomState(DATA_SEED).permutation(self.slice_of)
        return np.sort(shuffled[: self.num_coefficients])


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
    divisor: str = ""  # Or "η^(3k)", "η¹²" or "Δʲ".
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
        return 2 if has_e2 else 0


def _thetas(
    name: str, *, powers: tuple[int, int], n_q: int, n_u: int, n_c: int, size: int, error: float
) -> Row:
    """A line of the paper's tables, in its symbols. ``size`` and ``error`` are the printed ones."""
    product, slash, divisor = name.partition("/")
    thetas = tuple(number for number, index in enumerate("₁₂₃₄", 1) if index in product)
    recipe = ThetaProducts(
        thetas, *powers, max_q_power=n_q, max_u_power=n_u, num_coefficients=n_c, divisor=divisor
    )
    factors = "".join(f"θ{'₁₂₃₄'[t - 1]}{p}" for t, p in zip(thetas, "ᵏˡᵐⁿ", strict=False))
    span = "powers {} to {}".format(*powers).replace("-", "−")
    return Row(f"{factors}{slash}{divisor}, {span}", recipe, size, error)


def _table_6(name: str, *, sign: int, n_c: int, size: int, error: float) -> Row:
    row = _thetas(name, powers=(-5, 5), n_q=50, n_u=70, n_c=n_c, size=size, error=error)
    description = f"{row.description}, a sample with {'negative' if sign < 0 else 'positive'} sum"
    recipe = cast(ThetaProducts, row.recipe)._replace(sign=sign, sample_size=size)
    return Row(description, recipe, size, error)


def _chl_rows(sign: int, errors: tuple[float, ...]) -> list[Row]:
    powers = "2 to 1,000" if sign > 0 else "−2 to −1,000"
    return [
        Row(f"N = {order}, powers {powers}", ChlPowers(order, sign), 999, error)
        for order, error in zip((1, 2, 3, 5, 7), errors, strict=True)
    ]


_TABLES = {
    "T1": [
        Row(
            "η²ʷ, negative half steps",
            EtaPowers(low=-200, high=-0.5, num_coefficients=30),
            paper_size=400,
            paper_error_percent=0.16,
        ),
        Row(
            "η²ʷ, random negative reals",
            EtaPowers(low=-300, high=-0.5, num_coefficients=50, random_count=500),
            paper_size=500,
            paper_error_percent=0.21,
        ),
        Row(
            "η²ʷ, positive half steps",
            EtaPowers(low=0.5, high=200, num_coefficients=30),
            paper_size=400,
            paper_error_percent=35.59,
        ),
        Row(
            "η²ʷ, negative, a random slice",
            EtaPowers(low=-200, high=-0.5, num_coefficients=20, slice_of=50),
            paper_size=400,
            paper_error_percent=0.04,
        ),
    ],
    "T2": [
        Row(
            "2E₂η²ʷ, negative",
            EtaPowers(low=-200, high=-0.5, num_coefficients=30, with_e2=True),
            paper_size=400,
            paper_error_percent=0.04,
        ),
        Row(
            "2E₂η²ʷ, from the 11th coefficient",
            EtaPowers(low=-200, high=-0.5, num_coefficients=30, with_e2=True, first_position=10),
            paper_size=400,
            paper_error_percent=0.14,
        ),
        Row(
            "2E₂η²ʷ, positive",
            EtaPowers(low=0.5, high=100, num_coefficients=30, with_e2=True),
            paper_size=200,
            paper_error_percent=383.27,
        ),
        Row(
            "Kloosterman sums",
            RademacherSums(num_coefficients=30, part="both", made_real="abs"),
            paper_size=200,
            paper_error_percent=0.03,
        ),
        Row(
            "I(−w−1) part, absolute value",
            RademacherSums(num_coefficients=33, part="first", made_real="abs"),
            paper_size=200,
            paper_error_percent=0.01,
        ),
        Row(
            "I(−w−1) part, real part",
            RademacherSums(num_coefficients=33, part="first", made_real="real"),
            paper_size=200,
            paper_error_percent=0.09,
        ),
        Row(
            "I(−w) part, absolute value",
            RademacherSums(num_coefficients=33, part="second", made_real="abs"),
            paper_size=200,
            paper_error_percent=0.04,
        ),
        Row(
            "I(−w) part, real part",
            RademacherSums(num_coefficients=33, part="second", made_real="real"),
            paper_size=200,
            paper_error_percent=0.17,
        ),
    ],
    "T3": [
        _thetas("θ₁", powers=(1, 50), n_q=70, n_u=80, n_c=26, size=1360, error=0.26),
        _thetas("θ₁", powers=(-40, -1), n_q=50, n_u=60, n_c=26, size=1640, error=4.54),
        _thetas("θ₁", powers=(-40, 40), n_q=50, n_u=60, n_c=25, size=1808, error=6.13),
        _thetas("θ₂", powers=(1, 50), n_q=70, n_u=80, n_c=26, size=2009, error=0.12),
        _thetas("θ₂", powers=(-40, -1), n_q=50, n_u=60, n_c=26, size=1240, error=2.48),
        _thetas("θ₂", powers=(-40, 40), n_q=50, n_u=60, n_c=22, size=2170, error=2.16),
        _thetas("θ₃", powers=(1, 40), n_q=50, n_u=60, n_c=24, size=1170, error=0.13),
        _thetas("θ₃", powers=(-40, -1), n_q=50, n_u=60, n_c=50, size=1200, error=0.54),
        _thetas("θ₃", powers=(-40, 40), n_q=50, n_u=60, n_c=24, size=2370, error=0.31),
        _thetas("θ₄", powers=(1, 40), n_q=50, n_u=60, n_c=24, size=1170, error=0.10),
        _thetas("θ₄", powers=(-40, -1), n_q=50, n_u=60, n_c=50, size=1200, error=0.80),
        _thetas("θ₄", powers=(-40, 40), n_q=50, n_u=60, n_c=24, size=2340, error=0.38),
    ],
    "T4": [
        _thetas("θ₁/η^(3k)", powers=(1, 50), n_q=70, n_u=80, n_c=26, size=1350, error=0.38),
        _thetas("θ₁/η^(3k)", powers=(-40, -1), n_q=50, n_u=60, n_c=25, size=1600, error=0.17),
        _thetas("θ₁/η^(3k)", powers=(-40, 40), n_q=50, n_u=60, n_c=25, size=2380, error=0.32),
        _thetas("θ₂/η^(3k)", powers=(1, 50), n_q=70, n_u=80, n_c=26, size=2050, error=0.89),
        _thetas("θ₂/η^(3k)", powers=(-50, -1), n_q=70, n_u=80, n_c=35, size=2050, error=0.46),
        _thetas("θ₂/η^(3k)", powers=(-50, 50), n_q=70, n_u=80, n_c=35, size=4098, error=1.06),
        _thetas("θ₃/η¹²", powers=(1, 40), n_q=50, n_u=60, n_c=24, size=1200, error=0.29),
        _thetas("θ₃/η¹²", powers=(-40, -1), n_q=50, n_u=60, n_c=51, size=1200, error=0.24),
        _thetas("θ₃/η¹²", powers=(-40, 40), n_q=50, n_u=60, n_c=50, size=2400, error=0.41),
        _thetas("θ₄/η¹²", powers=(1, 40), n_q=50, n_u=60, n_c=24, size=1200, error=0.49),
        _thetas("θ₄/η¹²", powers=(-40, -1), n_q=50, n_u=60, n_c=51, size=1200, error=0.44),
        _thetas("θ₄/η¹²", powers=(-40, 40), n_q=50, n_u=60, n_c=50, size=2400, error=0.48),
    ],
    "T5": [
        _thetas("θ₁θ₂", powers=(1, 20), n_q=70, n_u=80, n_c=26, size=14193, error=0.35),
        _thetas("θ₁θ₂", powers=(-5, -1), n_q=50, n_u=60, n_c=26, size=803, error=7.05),
        _thetas("θ₃θ₄", powers=(1, 20), n_q=70, n_u=80, n_c=35, size=15960, error=0.08),
        _thetas("θ₃θ₄", powers=(-5, -1), n_q=50, n_u=60, n_c=25, size=750, error=0.67),
        _thetas("θ₁θ₂θ₃θ₄", powers=(1, 5), n_q=70, n_u=80, n_c=53, size=19598, error=0.11),
        _thetas("θ₁θ₂θ₃θ₄", powers=(-2, 0), n_q=50, n_u=60, n_c=40, size=1416, error=1.15),
        _thetas("θ₁θ₂θ₃θ₄/Δʲ", powers=(1, 5), n_q=50, n_u=60, n_c=25, size=18239, error=2.79),
        _thetas("θ₁θ₂θ₃θ₄/Δʲ", powers=(-2, 0), n_q=40, n_u=50, n_c=39, size=1416, error=1.15),
    ],
    "T6": [
        _table_6("θ₁θ₂θ₃θ₄", sign=1, n_c=43, size=2867, error=3.89),
        _table_6("θ₁θ₂θ₃θ₄", sign=-1, n_c=36, size=7221, error=6.32),
        _table_6("θ₁θ₂θ₃θ₄/Δʲ", sign=1, n_c=43, size=2867, error=4.22),
        _table_6("θ₁θ₂θ₃θ₄/Δʲ", sign=-1, n_c=25, size=978, error=13.34),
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
