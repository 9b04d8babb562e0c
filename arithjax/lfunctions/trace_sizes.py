"""What the sizes of whole traces say: their weight, and whether the form has CM."""

from collections.abc import Callable
from decimal import Decimal

import numpy as np

from arithjax.errors import InputError
from arithjax.lfunctions.kind import ELLIPTIC, MAX_WEIGHT, Kind, checked_traces
from arithjax.primes import first_primes

# A trace of weight k fits the bound of weight k − 1 with probability about 1.3/√p, or else if it
# vanishes, as half do with CM. So this many in a row fit it for about one form in a million.
PRIMES_TO_TELL = 25
_USUAL_SHARE = 0.75  # A weight that under a quarter of the rows need comes from slips.
_MOST_BAD_PRIMES = 4  # A fifth prime with a_p = 0 would need a level of at least 2310².

Place = Callable[[int], str]


def apparent_weights(traces: np.ndarray) -> np.ndarray:
    """For each row, the least weight whose bound holds its last traces, up to ``MAX_WEIGHT``.

    >>> apparent_weights(np.array([[-2, -1, 1], [0, -4, -2], [-24, 252, 4830]])).tolist()
    [1, 3, 11]
    """
    sizes, weights = abs(traces[:, -PRIMES_TO_TELL:]), np.ones(len(traces), int)
    for weight in range(1, MAX_WEIGHT):
        is_heavier = (sizes > Kind(weight).bounds(traces.shape[1])[-PRIMES_TO_TELL:]).any(1)
        if not is_heavier.any():
            break
        weights += is_heavier
    return weights


def kind_of(traces: np.ndarray, place: Place) -> Kind:
    """Of the least weight whose bound holds every trace. Rows of several weights are refused."""
    largest = np.maximum(traces.max(0), -traces.min(0))
    if (largest <= ELLIPTIC.bounds(len(largest))).all():
        is_light = len(largest) >= PRIMES_TO_TELL and largest.max() <= 2
        return Kind(1) if is_light else ELLIPTIC
    usual = np.quantile(apparent_weights(traces), _USUAL_SHARE, method="higher")
    kind = Kind(max(int(usual), 2))
    require_kind(traces, kind, place)
    return kind


def require_kind(traces: np.ndarray, kind: Kind, place: Place) -> None:
    """Refuse a row whose traces are too large for the weight, or above weight 2 too small."""
    checked_traces(traces, place, kind)
    if kind.weight > 2 and traces.shape[1] >= PRIMES_TO_TELL:
        weights = apparent_weights(traces)
        if weights[row := int(weights.argmin())] < kind.weight:
            raise InputError(
                f"{place(row)}: these traces have the size of weight {weights[row]}, and not of "
                f"weight {kind.weight}. Give forms of one weight."
            )


def require_whole(values: np.ndarray, place: Place) -> None:
    """Refuse the unknown traces and the decimals that a file of any weight may hold."""
    if values.dtype != object or set(map(type, values.flat)) == {int}:
        return
    for (row, column), a in np.ndenumerate(values):
        if a is None or isinstance(a, Decimal):
            raise InputError(
                f"{place(row)}: a_{first_primes(column + 1)[-1]} is "
                f"{'unknown' if a is None else a}, but here every trace must be given, as a whole "
                "number and unnormalised. `arithjax identify-traces` takes such rows, and may "
                "supply an unknown trace."
            )


def has_cm_by_zeros(traces: np.ndarray) -> np.ndarray:
    """Whether over a quarter of a row's traces vanish. This is for weights other than 2.

    With CM half of them do, in any field. Above weight 2 hardly a good prime's does otherwise, and
    every rational form of weight 1 has CM.
    """
    return (traces == 0).sum(1) > max(traces.shape[1] / 4, _MOST_BAD_PRIMES)
