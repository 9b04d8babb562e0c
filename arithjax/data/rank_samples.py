"""The curves on which the learned model of the rank is trained and tested, with their traces."""

import dataclasses
from collections.abc import Callable

import numpy as np

from arithjax.cache import cached
from arithjax.curves.prime_conductors import prime_conductor_curves
from arithjax.data.curves import CODE, traces_of
from arithjax.data.ranked_curves import (
    FOR_TRAINING,
    NEVER_TRAINED_ON,
    ranked_curves,
    undecided,
    with_analytic_ranks,
)
from arithjax.data.relatives import with_relatives
from arithjax.data.sources import stein_watkins
from arithjax.data.splits import seeded_uniform
from arithjax.data.table import Table

PRIME_TRAINING, PRIME_TEST = (11, 10**8), (10**8, 3 * 10**8)
# At full size these give about 19,000 and 12,000 curves.
_SHARE_OF_THE_TABLE, _SHARE_OF_THE_SEARCH = 0.06, 0.03


@dataclasses.dataclass(frozen=True)
class Sample:
    """Its attributes are fields of a config."""

    num_rounds: int
    data_fraction: float
    max_conductor: int

    def of_many_families(self) -> Table:
        return self._cached("many", lambda: ranked_curves(FOR_TRAINING, *self._size))

    def of_other_families(self) -> Table:
        return self._cached("other", lambda: ranked_curves(NEVER_TRAINED_ON, *self._size))

    def of_prime_conductor(self) -> Table:
        """Classes of the Stein–Watkins table."""

        def build() -> Table:
            classes = stein_watkins.curves([PRIME_TRAINING]).one_for_each("isogeny_class")
            draws = seeded_uniform(classes.names, 0, "sample")
            classes = classes.where(draws < _SHARE_OF_THE_TABLE * self.data_fraction)
            return classes.with_columns(root_number=(-1) ** classes["rank"])

        return self._cached("prime", build)

    def of_larger_prime_conductor(self) -> Table:
        def build() -> Table:
            share = _SHARE_OF_THE_SEARCH * self.data_fraction
            curves = undecided(prime_conductor_curves(*PRIME_TEST, share, seed=0))
            return with_analytic_ranks(with_relatives(curves), PRIME_TEST[1])

        return self._cached("larger", build)

    @property
    def _size(self) -> tuple[int, float, int]:
        return self.num_rounds, self.data_fraction, self.max_conductor

    def _cached(self, name: str, build: Callable[[], Table]) -> Table:
        code = [*CODE, "ranks/analytic*.py"]
        return Table.from_arrays(
            cached("ranked", [name, vars(self)], code, lambda: build().as_arrays())
        )


def with_traces(curves: Table, num_primes: int) -> Table:
    def build() -> dict[str, np.ndarray]:
        return {"rows": traces_of(curves, num_primes)}

    rows = cached("traces", [curves.names.tolist(), num_primes], ["curves/*.py"], build)["rows"]
    return dataclasses.replace(curves, rows=rows)
