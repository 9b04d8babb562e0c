"""The Mestre–Nagao sums, by which searches for curves of high rank have long chosen candidates."""

from typing import Any, NamedTuple

import numpy as np

from arithjax.lfunctions.kind import checked_traces
from arithjax.primes import first_primes


class MestreNagaoSums(NamedTuple):
    """An array for each sum, signed so that it grows with the rank r. B is the last prime.

    Attributes:
        mestre: −Σ a_p·log(p)/p over log B. If it has a limit, that is r − ½.
        smoothed: −Σ a_p·log(p)/p·(1 − log p/log B) over ½·log B, which is steadier.
        nagao: Σ (2 − a_p)·log(p)/(p + 1 − a_p), which grows like (r + ½)·log B.
        mean: −Σ a_p·log(p) over B.
        log_product: Σ log((p + 1 − a_p)/p), which grows like r·log log B.
    """

    mestre: np.ndarray
    smoothed: np.ndarray
    nagao: np.ndarray
    mean: np.ndarray
    log_product: np.ndarray


def mestre_nagao_sums(traces: Any) -> MestreNagaoSums:
    """The sums over all the primes of the traces (curves, primes), the bad ones included.

    >>> mestre_nagao_sums([[-2, -3, -2, -1, -5]]).mestre.round(2).tolist()
    [1.59]
    """
    a_p = checked_traces(traces).astype(float)
    p = first_primes(a_p.shape[1])
    log_p, log_bound, points = np.log(p), np.log(p[-1]), p + 1 - a_p
    return MestreNagaoSums(
        mestre=-a_p @ (log_p / p) / log_bound,
        smoothed=-a_p @ (log_p / p * (1 - log_p / log_bound)) / (log_bound / 2),
        nagao=(2 - a_p) / points @ log_p,
        mean=-a_p @ log_p / p[-1],
        log_product=np.log(points / p).sum(1),
    )
