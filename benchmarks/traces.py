"""One cold computation of traces, with its tables, compilation and conversions."""

import hashlib
import json
import sys
import time

import numpy as np

from arithjax.curves.cremona import cremona_curves
from arithjax.curves.traces import frobenius_traces
from arithjax.pari import pari

# The loop over the primes runs inside PARI, where it is fastest.
_PARI_ROW = "(model, P) -> my(E = ellinit(model)); vectorsmall(#P, i, ellap(E, P[i]))"


def by_pari(models: np.ndarray, num_primes: int) -> np.ndarray:
    row, primes = pari()(_PARI_ROW), pari().primes(num_primes)
    return np.array([row(model, primes).python_list_small() for model in models.tolist()], np.int32)


if __name__ == "__main__":
    function = {"arithjax": frobenius_traces, "pari": by_pari}[sys.argv[1]]
    models = cremona_curves(1, 9_999).ainvs[-int(sys.argv[2]) :]
    start = time.perf_counter()
    traces = function(models, int(sys.argv[3]))
    seconds = time.perf_counter() - start
    print(json.dumps({"seconds": seconds, "digest": hashlib.sha256(traces.tobytes()).hexdigest()}))
