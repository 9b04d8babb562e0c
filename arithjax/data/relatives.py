"""The groups that a sound split keeps together: equal curves, isogenous ones, and twists."""

import dataclasses
import hashlib
import math

import numpy as np

from arithjax.curves.complex_multiplication import has_cm_by_j, has_cm_by_traces
from arithjax.curves.isogenies import families_and_class_sizes
from arithjax.curves.traces import frobenius_traces
from arithjax.curves.weierstrass import j_invariants
from arithjax.data.table import Table
from arithjax.lfunctions.kind import ELLIPTIC, Kind, in_fixed_width
from arithjax.lfunctions.trace_sizes import has_cm_by_zeros

GROUPS = ("curve", "isogeny_class", "twist_family")

_PRIMES_OF_A_CLASS = 64  # A twist that is not isogenous agrees at each with probability ½.
_COMPARED_PRIMES = 128
_ROUNDS = 48
_SPARE_BITS = 4


def with_relatives(table: Table) -> Table:
    """The table with ``GROUPS`` and the column has_cm, from its equations or else its traces."""
    if table.groups:  # The source knows them.
        return table
    if table.has("ainvs"):
        models = table["ainvs"]
        families, class_sizes = families_and_class_sizes(models)
        js, traces = j_invariants(models), frobenius_traces(models, _PRIMES_OF_A_CLASS)
        found = {"has_cm": has_cm_by_j(js), "class_size": class_sizes}
        classes = _digests(traces, families)
        curves = _digests(traces, np.array([f"{top:x}/{bottom:x}" for top, bottom in js], object))
    else:
        has_cm = has_cm_by_traces if table.kind == ELLIPTIC else has_cm_by_zeros
        found, families = {"has_cm": has_cm(table.rows)}, families_by_size(table.rows, table.kind)
        curves = classes = _digests(in_fixed_width(table.rows), families)
    groups = dict(zip(GROUPS, (curves, classes, families), strict=True))
    missing = {name: values for name, values in found.items() if not table.has(name)}
    return dataclasses.replace(table.with_columns(**missing), groups=groups)


def families_by_size(traces: np.ndarray, kind: Kind = ELLIPTIC) -> np.ndarray:
    """A number for each row, which it shares with the rows that look like its twists.

    Twists have the same |a_p|, except at the few primes of the twist, where one of the two is 0.
    Each round sorts the rows by |a_p| at some random primes, and compares equal neighbours in full.
    """
    from scipy.sparse import coo_array, csgraph

    sizes = in_fixed_width(abs(traces[:, -_COMPARED_PRIMES:]))
    count, width = sizes.shape
    # Two unrelated curves have the same |a_p| with a probability of about 1/bound.
    bits = np.log2(kind.bounds(traces.shape[1])[-width:].astype(float)).mean()
    primes_per_round = min(math.ceil((math.log2(count) + _SPARE_BITS) / bits), math.ceil(width / 2))
    random, links = np.random.RandomState(0), []
    for _ in range(_ROUNDS):
        chosen = random.permutation(width)[:primes_per_round]
        keys = sizes[:, chosen].astype(np.int64) @ random.randint(2**40, size=len(chosen))
        shuffled = random.permutation(count)
        order = shuffled[np.argsort(keys[shuffled], kind="stable")]
        pairs = np.stack([order[:-1], order[1:]])[:, np.diff(keys[order]) == 0]
        a, b = sizes[pairs]
        links.append(pairs[:, ((a == b) | (a == 0) | (b == 0)).all(1)].astype(np.int32))
    # Equal rows are linked even where many others crowd between them.
    _, firsts, inverse = np.unique(_digests(sizes), return_index=True, return_inverse=True)
    first, second = np.hstack([*links, [np.arange(count), firsts[inverse]]])
    graph = coo_array((np.ones(len(first), bool), (first, second)), shape=(count, count))
    return csgraph.connected_components(graph, directed=False)[1]


def _digests(rows: np.ndarray, names: np.ndarray | None = None) -> np.ndarray:
    """A 64-bit number for each row, together with its name."""
    labels = [b""] * len(rows) if names is None else (str(name).encode() for name in names)
    pairs = zip(rows, labels, strict=True)
    digests = (
        hashlib.blake2b(row.tobytes() + label, digest_size=8).digest() for row, label in pairs
    )
    return np.frombuffer(b"".join(digests), np.int64)
