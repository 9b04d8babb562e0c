"""The full test of one conductor and sign: the functional equation, its twists, and the rank."""

import functools
import math
from typing import NamedTuple

import numpy as np

from arithjax.lfunctions.characters import primitive_characters
from arithjax.lfunctions.converse.grid import STEP, Grid, decay_in, interpolate, log_scales
from arithjax.lfunctions.kind import Kind
from arithjax.primes import factorise, kronecker_symbols

_STRIDE = 4  # Grid steps between tested points. A choice: fewer test more points, more slowly.
_NUM_CHARACTERS = 38  # All primitive ones up to modulus 13, the trivial one first.
# The least decay (see grid.py) at a twist's centre. With 100 primes the tolerance is 0.002 at 12,
# and 0.13 at 8, against a typical peak of 0.4 for h. So a lower value adds twists that test little.
_DECAY_TO_TWIST = 12
_MAX_RANK = 8  # The last derivative tried. A choice: a higher rank is reported as None.
# A Taylor coefficient is non-zero if it exceeds this many times its error bound. On 1,037 curves
# with 100 primes, that ratio is below 0.01 for those that vanish, and above 10⁹ for the first that
# does not.
_ZERO_MARGIN = 10
# The reported residual leaves out points of larger tolerance, where it would only show the missing
# tail. The value is a choice, and affects no verdict.
_WELL_KNOWN = 1e-6
# An error must move the near side by this many tolerances to be sure to show. The far side cancels
# at most half of that, which leaves 2, and the residual of the true traces cancels at most 1.
_REACH_MARGIN = 4


class Evidence(NamedTuple):
    """An entry for each candidate."""

    holds: np.ndarray
    residuals: np.ndarray  # The largest where the tolerance is below 10⁻⁶.
    reaches: np.ndarray  # An error of 1 in a_p would show for every p up to this.
    twists: list[list[str]]
    ranks: np.ndarray  # −1 if every derivative tried is within its error of 0.
    leading_coefficients: np.ndarray


def examine(
    grid: Grid,
    kind: Kind,
    coefficients: np.ndarray,
    h: np.ndarray,
    conductors: np.ndarray,
    signs: np.ndarray,
) -> Evidence:
    """``coefficients`` is (candidates, terms), and ``h`` is (candidates, points)."""
    centres, offsets = grid.centre(conductors), np.arange(0, len(grid.ys), _STRIDE)
    right = interpolate(h, np.arange(len(h)), centres, offsets)[0]
    residuals, tolerances = residuals_of(grid, h, conductors, signs)
    holds = (abs(residuals) <= tolerances).all(1)
    twists: list[list[str]] = [[] for _ in conductors]
    least_decay = decay_in(grid.weight, _DECAY_TO_TWIST)
    for label, values, gauss_sum in _characters():
        modulus = len(values)
        decays = coefficients.shape[1] * grid.y(centres) / modulus
        rows = np.flatnonzero((np.gcd(conductors, modulus) == 1) & (decays >= least_decay))
        if len(rows):
            root_numbers = signs[rows] * values[conductors[rows] % modulus] * gauss_sum**2 / modulus
            root_numbers *= _character_at(modulus, kind)
            holds[rows] &= _twist_holds(
                grid, coefficients[rows], values, conductors[rows], root_numbers
            )
            for row in rows.tolist():
                twists[row].append(label)
    return Evidence(
        holds,
        abs(residuals).max(1, where=tolerances < _WELL_KNOWN, initial=0),
        _reaches(grid, centres[:, None] - offsets, centres[:, None] + offsets, tolerances),
        twists,
        *_ranks(right, grid.tolerance(centres[:, None] + offsets), signs, STEP * offsets),
    )


def residuals_of(
    grid: Grid, h: np.ndarray, conductors: np.ndarray, signs: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """h(c − s) − ε·h(c + s) as (candidates, offsets), and its tolerance."""
    centres, offsets = grid.centre(conductors), np.arange(0, len(grid.ys), _STRIDE)
    left, right = _both_sides(h, centres, offsets)
    return left - signs[:, None] * right, grid.tolerance(centres[:, None] - offsets)


def _character_at(n: int, kind: Kind) -> int:
    factors = factorise(n)
    symbols = kronecker_symbols(kind.character, np.array(list(factors)))
    return int(np.prod(symbols ** list(factors.values())))


def _both_sides(h: np.ndarray, centres: np.ndarray, offsets: np.ndarray) -> list[np.ndarray]:
    return [interpolate(h, np.arange(len(h)), centres, side * offsets)[0] for side in (-1, 1)]


def _twist_holds(
    grid: Grid,
    coefficients: np.ndarray,
    values: np.ndarray,
    conductors: np.ndarray,
    root_numbers: np.ndarray,
) -> np.ndarray:
    """Weil's condition: the twist by χ mod m has conductor N·m², and pairs with its conjugate."""
    chi = values[np.arange(1, coefficients.shape[1] + 1) % len(values)]
    centres = grid.centre(conductors * len(values) ** 2)
    offsets = np.arange(0, int(centres.max()), _STRIDE)
    real, imaginary = (grid.h(coefficients * part) for part in (chi.real, chi.imag))
    left, right = _both_sides(real + 1j * imaginary, centres, offsets)
    residuals = abs(left - root_numbers[:, None] * right.conj())
    return (residuals <= grid.tolerance(centres[:, None] - offsets)).all(1)


def _reaches(grid: Grid, left: np.ndarray, right: np.ndarray, tolerances: np.ndarray) -> np.ndarray:
    """An error of 1 at p moves h by y^(k/2)/Γ(k/2)·exp(−p·y), on the near side and on the far."""
    near, far = grid.y(left), grid.y(right)
    near_scales, far_scales = log_scales(grid.weight, near), log_scales(grid.weight, far)
    reaches = (near_scales - np.log(_REACH_MARGIN * tolerances.clip(max=1))) / near
    is_one_sided = reaches * (far - near) >= math.log(2) + far_scales - near_scales
    return reaches.max(1, where=is_one_sided, initial=0)


def _ranks(
    right: np.ndarray, tolerances: np.ndarray, signs: np.ndarray, distances: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The first non-zero Taylor coefficient of L at k/2, which is ∫ h(c + s)·sʳ/r! ds."""
    orders = np.arange(_MAX_RANK + 1)
    widths = np.where(distances == 0, 1, 2) * distances[1]  # The trapezoid rule, on both sides.
    moments = widths[:, None] * distances[:, None] ** orders / [math.factorial(r) for r in orders]
    values, errors = right @ moments, tolerances @ moments
    is_nonzero = (abs(values) > _ZERO_MARGIN * errors) & (signs[:, None] == (-1) ** orders)
    ranks = np.where(is_nonzero.any(1), is_nonzero.argmax(1), -1)
    return ranks, values[np.arange(len(ranks)), ranks]


@functools.cache
def _characters() -> list[tuple[str, np.ndarray, complex]]:
    """Each one's label, values by residue and Gauss sum. Conjugates share an equation."""
    found = []
    for character in primitive_characters(_NUM_CHARACTERS)[1:]:
        if pow(character.number, -1, character.modulus) < character.number:
            continue
        turns = [character.turns(n) for n in range(character.modulus)]
        values = np.array([0 if t is None else np.exp(2j * np.pi * float(t)) for t in turns])
        roots = np.exp(2j * np.pi * np.arange(len(values)) / len(values))
        found.append((character.label, values, complex(values @ roots)))
    return found
