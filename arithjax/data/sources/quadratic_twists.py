"""The twists of one curve by every fundamental discriminant D with |D| up to a bound."""

from arithjax.curves.weierstrass import invariants
from arithjax.data.sources.equations import table_of
from arithjax.data.table import Table
from arithjax.errors import check_count
from arithjax.pari import pari
from arithjax.readers.curve_files import parse_one_curve

_GREATEST_BOUND = 10**7


def curves(curve: str = "11a1", bound: int = 20_000) -> Table:
    """``curve`` is a Cremona label or a list of coefficients. It is its own twist by D = 1."""
    check_count("bound", bound, 1, _GREATEST_BOUND)
    (c4,), (c6,), _ = invariants(parse_one_curve(curve))
    fundamental = pari()("n -> Vecsmall(select(isfundamental, [-n..n]))")(bound)
    discriminants = sorted(fundamental.python_list_small(), key=abs)
    models = [[0, 0, 0, -27 * c4 * d**2, -54 * c6 * d**3] for d in discriminants]
    return table_of(models, twist=discriminants)
