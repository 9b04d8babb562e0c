"""The arithmetic, each by arithjax and by its peer. Loops of the peer PARI run inside PARI."""

import functools
import itertools
from fractions import Fraction
from typing import Any

import numpy as np

import arithjax
from arithjax.pari import pari
from benchmarks.measure import Work

_PARI_TRACES = "(model, P) -> my(E = ellinit(model)); vectorsmall(#P, i, ellap(E, P[i]))"
# Each theta function as a series in u² over series in q, without its leading powers of u and q.
_PARI_THETAS = """(terms, parts) -> my(R = sqrtint(terms) + 1);
    my(wave = (m, odd) -> Ser(vector(parts, j, (-1)^(j-1) * m^(2*j-2+odd) / (2*j-2+odd)!), 'x));
    [sum(n = 0, R, 2 * (-1)^n * 'y^(n^2 + n) * wave(2*n + 1, 1)),
     sum(n = 0, R, 2 * 'y^(n^2 + n) * wave(2*n + 1, 0)),
     1 + sum(n = 1, R, 2 * 'y^(n^2) * wave(2*n, 0)),
     1 + sum(n = 1, R, 2 * (-1)^n * 'y^(n^2) * wave(2*n, 0))] * (1 + O('y^terms))"""
_PARI_PRODUCT = """(T, e, n) -> my(f = prod(i = 1, 4, if(e[i], T[i]^e[i], 1)));
    polcoef(polcoef(f, serprec(f, 'x) - 1), n - 1)"""
_PARI_CONDUCTOR = """(a, sign) ->
    iferr(lfunconductor(lfuncreate([a, 0, [0, 1], 2, 1, sign]), 10000), failure, 0)"""
_TERMS_FOR_PARI = 2000  # With the 546 that we are given it fails.


def traces(by: str, count: int, num_primes: int) -> Work:
    top = 9_999 if count <= 64_687 else count // 6
    models = arithjax.cremona_curves(1, top).ainvs[-count:]
    if by == "arithjax":
        function = arithjax.frobenius_traces
        return lambda: function(models, num_primes)
    return traces_by_pari(models, num_primes)


def traces_by_pari(models: np.ndarray, num_primes: int) -> Work:
    row, primes = pari()(_PARI_TRACES), pari().primes(num_primes)
    return lambda: np.array([row(m, primes).python_list_small() for m in models.tolist()], np.int32)


def sato_tate(by: str, count: int, num_primes: int) -> Work:
    if by == "arithjax":
        import jax

        key, function = jax.random.key(0), arithjax.sato_tate_traces
        return lambda: function(key, count, num_primes).block_until_ready()
    radii = 2 * np.sqrt(arithjax.first_primes(num_primes), dtype=np.float32)
    generator, bounds = np.random.default_rng(0), np.floor(radii)

    def work() -> None:  # Our own method, in place, and in pieces that fit the cache.
        found = np.empty((count, num_primes), np.int32)
        for part in np.array_split(found, found.size // 2**16 + 1):
            x, angle = generator.random((2, *part.shape), np.float32)
            np.sqrt(x, out=x)
            x *= np.cos(np.multiply(angle, np.float32(np.pi), out=angle), out=angle)
            x *= radii
            part[:] = np.rint(x, out=x).clip(-bounds, bounds, out=x)

    return work


def twist_fields(by: str, count: int, size: int) -> Work:
    rows = np.random.default_rng(0).integers(-2, 3, (count, size), np.int32)
    if by == "arithjax":
        function = arithjax.twist_field
        return lambda: function(rows, size).block_until_ready()
    chi, radii = arithjax.character_values(size, size), 2 * np.sqrt(arithjax.first_primes(size))
    slopes = (chi.view(float) / (-2 * radii[:, None])).astype(np.float32)

    def work() -> None:
        fields = rows.astype(np.float32)[..., None] * slopes
        fields += 0.5

    return work


def thetas(by: str, ranges: list[list[int]], num_terms: int, max_u_power: int) -> Work:
    """Every product with powers in the ranges. The last term of each is compared."""
    tuples = list(itertools.product(*(range(low, high + 1) for low, high in ranges)))
    if by == "arithjax":
        from arithjax.qseries.theta import theta_expansion

        def last(powers: tuple[int, ...]) -> Any:
            *_, series = theta_expansion(powers, max_u_power, num_terms).values()
            return series.polynomial[num_terms - 1]

        return lambda: [str(last(powers)) for powers in tuples]
    build, product = pari()(_PARI_THETAS), pari()(_PARI_PRODUCT)

    def work() -> list[str]:
        lengths = {k: (max_u_power - k) // 2 + 1 for k, *_ in tuples}
        factors = {k: build(num_terms, parts) for k, parts in lengths.items()}
        return [str(product(factors[p[0]], p, num_terms)) for p in tuples]

    return work


def etas(by: str, count: int, denominator: int, num_terms: int) -> Work:
    """η to the powers −1/denominator, −2/denominator, …"""
    if by == "arithjax":
        from arithjax.qseries.eta import eta_power

        powers = [Fraction(-n, denominator) for n in range(1, count + 1)]
        return lambda: [str(eta_power(r, num_terms).polynomial[num_terms - 1]) for r in powers]
    loop = "(c, d, n) -> my(f = eta('y + O('y^n))); vector(c, i, polcoef(f^(-i / d), n - 1))"
    function = pari()(loop)
    return lambda: [str(last) for last in function(count, denominator, num_terms)]


def converse(by: str, count: int) -> Work:
    """Conductors of a seeded sample of classes. PARI is also given the sign and the bad primes."""
    classes = arithjax.cremona_curves(1, 9_999).one_per_isogeny_class()
    curves = classes[np.random.default_rng(0).permutation(len(classes))[:count]]
    if by == "arithjax":
        from arithjax.lfunctions.converse.identify import bare_verdicts

        rows = arithjax.frobenius_traces(curves.ainvs, 100)
        identify = functools.partial(bare_verdicts, rows, 10_000)
        return lambda: _check(curves, [found.conductor for found in identify()], 1)
    series = [pari().ellinit(model).ellan(_TERMS_FOR_PARI) for model in curves.ainvs.tolist()]
    signs, search = ((-1) ** curves.ranks).tolist(), pari()(_PARI_CONDUCTOR)
    # It fails on a few curves.
    return lambda: _check(curves, list(map(search, series, signs, strict=True)), 0.99)


def _check(curves: Any, conductors: list[Any], least_share: float) -> None:
    share = np.mean([a == b for a, b in zip(conductors, curves.conductors.tolist(), strict=True)])
    if share < least_share:
        raise ValueError(f"Only {share:.2%} of the conductors are right.")
