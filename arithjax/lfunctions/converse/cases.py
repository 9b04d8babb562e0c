"""What a row of numbers could be the traces of: its weights, characters and precision."""

import itertools
import math
import numbers
import statistics
from collections.abc import Iterator
from decimal import Decimal
from typing import Any, NamedTuple

import numpy as np

from arithjax.curves.pari_values import from_pari, is_pari
from arithjax.errors import InputError
from arithjax.lfunctions.converse.grid import decidable_conductor
from arithjax.lfunctions.kind import Kind
from arithjax.lfunctions.newforms import MAX_WEIGHT
from arithjax.pari import pari
from arithjax.primes import first_primes

MAX_CHARACTER = 10**6  # The largest |D| that is tried. A choice that keeps the sieve quick.
# More characters than this fit only a row that is short or almost all 0. The smallest are tried.
_MOST_CHARACTERS = 8
# With one trace in two 0 by chance, a row of 25 has under this share of zeros once in 2,000 times.
_LEAST_SHARE_OF_ZEROS = 0.2
# A choice: fewer traces do not show their weight well enough to call one of them too large.
_LEAST_PRIMES_FOR_AN_OUTLIER = 15
_FINEST_PRECISION = 1e-14  # What a float's own rounding leaves, after some arithmetic.
_CHANCE_OF_WHOLE_NUMBERS = 1e-9  # Decimals count as whole if chance makes them so less often.


class Case(NamedTuple):
    """One way to take a row.

    Attributes:
        traces: the unnormalised a_p as floats, with NaN for an unknown one.
        precision: a bound on the error of a_p/p^((k − 1)/2), or 0 for whole numbers.
        doubtful: the place of a trace that passes its bound. The test takes it as unknown.
    """

    traces: np.ndarray
    kind: Kind
    precision: float = 0.0
    doubtful: int | None = None


def as_rows(traces: Any) -> tuple[np.ndarray, dict[int, np.ndarray]]:
    """Floats (rows, primes), and for each row of decimals a bound on the error of each entry."""
    try:
        given = np.asarray(from_pari(traces))
    except InputError:
        raise
    except ValueError:
        raise InputError("Expected the same number of traces in every row.") from None
    given = given[None] if is_pari(traces) and given.ndim == 1 else given
    types = set(map(type, given.flat)) if given.dtype == object else {given.dtype.type}
    if wrong := [t for t in types if not issubclass(t, numbers.Real | Decimal | None)]:
        raise InputError(f"Expected real numbers or None as the traces, not {wrong[0].__name__}.")
    if given.ndim != 2 or not given.size:
        raise InputError(f"Expected numbers of shape (rows, primes), not {given.shape}.")
    try:
        values = given.astype(float)
    except OverflowError:
        values = np.array([np.inf])
    if np.isinf(values).any():
        raise InputError("A trace is infinite, or far too large for any weight.")
    if (is_empty := np.isnan(values).all(1)).any():
        raise InputError(f"Row {is_empty.argmax()} has no known trace. Fill it in, or remove it.")
    is_rounded = values > np.floor(values)
    if Decimal in types:  # One such as 1.5E+20 has lost digits too.
        is_short = np.vectorize(lambda x: isinstance(x, Decimal) and str(x).count("E+") > 0)
        is_rounded |= is_short(given)
    return values, {row: _errors(given[row]) for row in np.flatnonzero(is_rounded.any(1)).tolist()}


def _errors(row: np.ndarray) -> np.ndarray:
    """One unit in the last place, where all have as many decimals or digits as the longest."""
    decimals = [Decimal(str(x if isinstance(x, Decimal | np.floating) else _plain(x))) for x in row]
    finite = [x.as_tuple() for x in decimals if x.is_finite() and x]
    last_place: float = min(int(x.exponent) for x in finite)
    if last_place >= 0:  # Whole numbers were not rounded to a number of decimals.
        last_place = -math.inf
    digits = max(len(x.digits) for x in finite) - (row.dtype == np.float32)
    places = [max(last_place, x.adjusted() + 1 - digits) if x else last_place for x in decimals]
    return 10.0 ** np.array(places)


def _plain(x: Any) -> int | float:
    return math.nan if x is None else int(x) if isinstance(x, numbers.Integral) else float(x)


def least_weights(traces: np.ndarray) -> np.ndarray:
    """For each a_p, the least k with |a_p| ≤ 2·p^((k − 1)/2). It is 1 for an unknown one."""
    log_sizes = np.log(np.fmax(abs(traces), 2) / 2)
    steps = 2 * log_sizes / np.log(first_primes(traces.shape[-1]))
    return 1 + np.ceil(steps - 1e-12).astype(int)


def cases_of(row: np.ndarray, errors: np.ndarray | None, weight: int | None) -> list[Case]:
    """The ways to take a row, in the given weight or else in those that its size allows."""
    cases = _of_whole_numbers(row, weight) if errors is None else _of_decimals(row, errors, weight)
    return [
        case._replace(kind=Kind(case.kind.weight, character))
        for case in cases
        for character in _characters(case)
    ]


def kind_despite_slip(row: np.ndarray, cases: list[Case], weight: int | None) -> Kind | None:
    """The kind in which to search a complete row of whole numbers for a slip, if there is one.

    Where primes were skipped, the first traces stand too early and may pass their bounds. So the
    weight is the least that holds half of those that are not 0.
    """
    if np.isnan(row).any() or len(row) < _LEAST_PRIMES_FOR_AN_OUTLIER:
        return None
    weight = weight or statistics.median_high(least_weights(row)[row != 0].tolist() or [1])
    if weight % 2 == 0 and weight <= MAX_WEIGHT:
        return Kind(weight)
    return next((case.kind for case in cases if case.kind.weight == weight), None)


def _of_whole_numbers(row: np.ndarray, weight: int | None) -> list[Case]:
    """The traces of a form fill their bound, so the least weight that holds them is its own."""
    needed = least_weights(row)
    largest = int(needed.max())
    weights = [weight or largest]
    if not weight and largest == 1 and len(row) < _LEAST_PRIMES_FOR_AN_OUTLIER:
        weights = [2, 1]  # A curve's first few traces may all be that small.
    cases = [Case(row, Kind(k)) for k in weights if largest <= k <= MAX_WEIGHT]
    if len(row) >= _LEAST_PRIMES_FOR_AN_OUTLIER:
        k = weight or int(np.sort(needed)[-2])
        if np.count_nonzero(needed > k) == 1 and k <= MAX_WEIGHT:
            cases.append(Case(row, Kind(k), doubtful=int(needed.argmax())))
    return cases


def _of_decimals(row: np.ndarray, errors: np.ndarray, weight: int | None) -> list[Case]:
    """If they lie within ±2 they are normalised, and may be of any weight."""
    roots, cases = np.sqrt(first_primes(len(row))), []
    largest = int(least_weights(np.fmax(abs(row) - errors, 0)).max())
    weights = [weight] if weight else range(1, MAX_WEIGHT + 1) if largest == 1 else [largest]
    for k in (k for k in weights if largest <= k <= MAX_WEIGHT):
        scales = roots ** (k - 1) if largest == 1 else 1
        traces, slack = row * scales, errors * scales
        if _are_whole(traces, slack):
            return [Case(traces.round(), Kind(k))]
        precision = max((slack / roots ** (k - 1))[~np.isnan(row)].max(), _FINEST_PRECISION)
        # Rows whose precisions round to the same power of two are scanned together.
        cases.append(Case(traces, Kind(k), 2.0 ** math.ceil(math.log2(precision))))
    return cases


def _are_whole(traces: np.ndarray, errors: np.ndarray) -> bool:
    traces, errors = traces[~np.isnan(traces)], errors[~np.isnan(traces)]
    is_near = (abs(traces - traces.round()) <= errors).all() and errors.max() < 0.25
    return bool(is_near and (2 * errors[traces != 0]).prod() < _CHANCE_OF_WHOLE_NUMBERS)


def _characters(case: Case) -> list[int]:
    """Real a_p have a_p = χ(p)·a_p, so they vanish wherever χ(p) = −1.

    A form with such a character has complex multiplication by it, and so has odd weight.
    """
    weight, primes = case.kind.weight, first_primes(len(case.traces))
    if weight % 2 == 0:
        return [1]
    is_nonzero = abs(case.traces) > case.precision * np.sqrt(primes) ** (weight - 1)
    if case.doubtful is not None:
        is_nonzero[case.doubtful] = False
    if is_nonzero.mean() > 1 - _LEAST_SHARE_OF_ZEROS:
        return []
    most = min(decidable_conductor(len(primes), weight, case.precision), MAX_CHARACTER)
    return list(itertools.islice(_never_inert(primes[is_nonzero], most), _MOST_CHARACTERS))


def _never_inert(primes: np.ndarray, most: int) -> Iterator[int]:
    """The negative fundamental discriminants down to −``most`` that are squares modulo each 4p."""
    found = -np.arange(3, most + 1)
    for p in primes.tolist():
        is_square = np.zeros(4 * p, bool)
        is_square[np.arange(2 * p) ** 2 % (4 * p)] = True
        if not (found := found[is_square[found % (4 * p)]]).size:
            break
    return (d for d in found.tolist() if pari().isfundamental(d))
