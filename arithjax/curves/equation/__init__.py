"""An elliptic curve's equation from its traces and its conductor, with no tables.

Import ``recover_curve`` from here, ``arithjax.curves.equation``. ``search`` drives the work:
``discriminants`` finds Δ up to a twelfth power, and ``sieve`` finds c4 given Δ. Both rest on
``reductions``, which lists the curves modulo each small prime.
"""

from arithjax.curves.equation.search import find_curve, recover_curve

__all__ = ["find_curve", "recover_curve"]
