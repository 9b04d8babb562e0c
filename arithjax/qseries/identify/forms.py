"""Formulas of the shape (eta quotient)·(form in a small space)."""

from collections.abc import Iterable, Iterator
from fractions import Fraction

import numpy as np
from flint import fmpq_mat, fmpq_poly

from arithjax.qseries.eta import eta_quotient
from arithjax.qseries.identify.eta_search import (
    MAX_SEARCH_TERMS,
    EtaSearch,
    Powers,
    Quotient,
    checks,
)
from arithjax.qseries.identify.formula import (
    MIN_SURPLUS,
    Formula,
    beats_chance,
    eta_factors,
    power_text,
    sum_text,
    times,
)
from arithjax.qseries.identify.sample import Sample
from arithjax.qseries.identify.spaces import Space, basis, echelon, monomials
from arithjax.qseries.series import as_fraction, first_difference

# In the model of beats_chance, a false formula passes once in 2³² tries. The levels up to 36 have
# some 5,800 pairs of a space and a shift, so one of them passes for about one series in 700,000.
# That rate is a choice.
_BITS_NEEDED = 32
# Choosing one of the 49 powers on the grid takes 5.6 bits. The rest is margin.
_BITS_PER_EXPONENT = 8
# A choice that saves time. A space is skipped if this many cannot beat chance.
_TERMS_TO_SCREEN = 100
# Each exact comparison is this many times as long as the last, so that a formula which fails early
# costs little. The earlier ones add at most 1/15 to the time of one that holds.
_GROWTH = 16
# Above it, only the powers of η(τ)η(Nτ) and of ∏ η(dτ) are tried. This and the next are choices:
# higher values cover more forms and take longer.
_MAX_GRID_LEVEL = 12
_MAX_SHIFT = 2  # Of the form beside an eta quotient, which can itself take up a larger one.
_ETA: Quotient = ((1, 1),)
# The bases whose every rational power is tried. At levels 2 and 4 they include θ₂, θ₃ and θ₄.
_LINES: dict[int, list[Quotient]] = {
    1: [_ETA],
    2: [_ETA, ((1, 1), (2, 1)), ((1, -1), (2, 2)), ((1, 2), (2, -1))],
    3: [_ETA, ((1, 1), (3, 1))],
    4: [_ETA, ((4, 1),), ((1, -2), (2, 5), (4, -2))],
}


def form_formula(sample: Sample, levels: Iterable[list[Space]]) -> Formula | None:
    """The first convincing formula that fits every term, or else one that fits only the first."""
    search, near_miss = EtaSearch(sample), None
    for spaces in levels:
        for space, shift, powers in _proposals(sample, search, spaces):
            rows, _, pivots = echelon(space)
            if len(sample) <= _terms_to_show_weight(space, powers):
                continue
            if near_miss and pivots[-1] - shift < near_miss.num_agreeing:
                continue  # This space would give the same form again.
            length = min(len(sample), rows.shape[1] - shift)
            if (formula := _fit(sample, space, shift, powers, length)).num_agreeing < length:
                continue
            while formula.num_agreeing == length < len(sample):
                length = min(len(sample), max(_GROWTH * length, _TERMS_TO_SCREEN))
                formula = _fit(sample, space, shift, powers, length)
            if formula.is_convincing and formula.is_complete:
                return formula
            if formula.is_convincing:
                near_miss = formula
    return near_miss


def _terms_to_show_weight(space: Space, powers: Powers) -> int:
    """A factor g(dτ) has a weight, but looks like 1 until x^d, and there can still be fitted."""
    return max([space.level + MIN_SURPLUS, *(2 * d for d, r in powers.items() if r)])


def _proposals(
    sample: Sample, search: EtaSearch, spaces: list[Space]
) -> Iterator[tuple[Space, int, Powers]]:
    """Each is a space, the order at which the form starts, and the eta quotient."""
    terms = np.array(sample.terms, object)
    without_constants = [space._replace(lacks_constant=True) for space in spaces]
    for space in spaces + without_constants:
        for shift, check in _placements(sample, space):
            if not any(check @ terms[: check.shape[1]]):
                yield space, shift, {}
    if sample.stride > 1:  # Its compressed form is searched too.
        return
    for space in spaces:
        for shift, check in _placements(sample, space):
            if shift > _MAX_SHIFT:
                break
            for base in _LINES.get(space.level, ()):
                yield from ((space, shift, g) for g in search.along_a_line(check, base))
            if check.shape[1] <= MAX_SEARCH_TERMS:
                yield from ((space, shift, g) for g in search.on_a_grid(check, _bases(space.level)))


def _placements(sample: Sample, space: Space) -> Iterator[tuple[int, np.ndarray]]:
    """Each order at which the sample could start and leave a surplus, with its checks."""
    if space.sturm_bound / 2 > len(sample):
        return
    rows, _, pivots = echelon(space)
    for shift in pivots:
        start = pivots[-1] + 1 - shift
        if beats_chance(sample, start, start + _TERMS_TO_SCREEN * sample.stride, _BITS_NEEDED):
            yield shift, checks(space, min(rows.shape[1], len(sample) + shift))[:, shift:]


def _bases(level: int) -> list[Quotient]:
    divisors = [d for d in range(1, level + 1) if level % d == 0]
    if level <= _MAX_GRID_LEVEL:
        return [((d, 1),) for d in divisors]
    return [((1, 1), (level, 1)), tuple((d, 1) for d in divisors[1:-1]) or _ETA]


def _fit(sample: Sample, space: Space, shift: int, powers: Powers, num_terms: int) -> Formula:
    """The form is read off at the space's pivots, and compared with the first ``num_terms``."""
    powers = {d: r for d, r in powers.items() if r}
    inverse = eta_quotient({d: -r for d, r in powers.items()}, num_terms).polynomial
    quotient = fmpq_poly(sample.terms[:num_terms]).mul_low(inverse, num_terms).left_shift(shift)
    forms, pivots = basis(space, num_terms + shift), echelon(space).pivots
    solution = fmpq_mat([[form[n] for form in forms] for n in pivots]).solve(
        fmpq_mat([[quotient[n]] for n in pivots])
    )
    form = sum((c * form for c, form in zip(solution.entries(), forms, strict=True)), fmpq_poly())
    weights = [as_fraction(c) * sample.factor for c in solution.entries()]
    whole_basis = basis(space._replace(lacks_constant=False), 1)
    constant = sum(c * as_fraction(f[0]) for c, f in zip(weights, whole_basis, strict=True))
    etas = eta_factors(powers, sample.scale)
    argument = f"({times(sample.scale, 'tau')})"
    if space.level == 1:
        text, definition = _polynomial_text(space, weights, etas, argument), ""
    else:
        known = {n: as_fraction(form[n]) * sample.factor for n in range(1, pivots[-1] + 1)}
        start = sum_text({"1": constant} | {power_text("q", n): c for n, c in known.items()})
        text = times(1, *etas, f"h{argument}")
        definition = f", where h = {start} + O(q^{pivots[-1] + 1}) in {space.name}"
    if space.lacks_constant:
        text = sum_text({text: Fraction(1), "1": -Fraction(constant)})
    method = "polynomial in E2, E4, E6" if space.level == 1 else "form of small level"
    if powers:
        method = f"eta quotient times a {method}"
    if space.lacks_constant:
        method += ", less its constant"
    return Formula(
        sample,
        method,
        text + definition,
        weight=space.weight + Fraction(sum(powers.values()), 2),
        level=space.level,
        leading_exponent=shift + Fraction(sum(d * r for d, r in powers.items()), 24),
        num_fitted=pivots[-1] + 1 - shift + min(len(powers), 2),
        num_agreeing=first_difference(form, quotient, num_terms + shift) - shift,
        bits_needed=_BITS_NEEDED + _BITS_PER_EXPONENT * min(len(powers), 2),
        is_quasimodular=any(weights[len(basis(space.layers[0], 1)) :]),
        eta_powers=powers,
        discriminant=space.discriminant,
    )


def _polynomial_text(space: Space, weights: list[Fraction], etas: list[str], argument: str) -> str:
    names = (
        times(1, *(power_text(f"E{k}{argument}", e) for k, e in zip((2, 4, 6), m, strict=True)))
        for m in monomials(space)
    )
    terms = {name: c for name, c in zip(names, weights, strict=True) if c}
    if len(terms) == 1:
        ((name, factor),) = terms.items()
        return times(factor, *etas, name)
    return times(1, *etas, f"({sum_text(terms)})") if etas else sum_text(terms)
