"""Where curves come from. A new source is one module here, and one line in ``SOURCES``."""

import inspect
import re
from collections.abc import Callable, Sequence
from decimal import Decimal
from typing import Any, NamedTuple

from arithjax.curves.cremona import MAX_CONDUCTOR
from arithjax.data.sources import (
    cremona,
    decades,
    newforms,
    quadratic_twists,
    random_curves,
    stein_watkins,
)
from arithjax.data.table import Table
from arithjax.errors import InputError

Ranges = Sequence[Sequence[int]]


class Source(NamedTuple):
    """``curves`` gives a table with the column ainvs. Users may set its keyword arguments.

    Attributes:
        credit: ends the sentence "The curves are …".
        reach: if set, the source is listed by conductor up to this, and takes the ranges first.
        usual_reach: the largest conductor where a config sets none.
        of_forms: it gives traces in place of ainvs, and has the options ``weight`` and ``primes``.
    """

    curves: Callable[..., Table]
    credit: str
    reach: int = 0
    usual_reach: int = 0
    of_forms: bool = False


SOURCES = {
    "cremona": Source(cremona.curves, "from John Cremona's tables", MAX_CONDUCTOR, 9_999),
    "stein_watkins": Source(
        stein_watkins.curves, "from the Stein–Watkins table of prime conductors", 10**8, 10**8
    ),
    "decades": Source(
        decades.curves,
        "about equally many from each decade of conductors: windows of John Cremona's tables, and "
        "random curves beyond them",
        10**18,
        10**12,
    ),
    "random": Source(random_curves.curves, "drawn at random by height"),
    "twists": Source(quadratic_twists.curves, "the quadratic twists of one curve"),
    "newforms": Source(
        newforms.forms, "PARI's rational newforms and their quadratic twists", of_forms=True
    ),
}


def source_of(data: str) -> Source | None:
    """The source that NAME or NAME:OPTION=VALUE:… names. Anything else names a file."""
    return SOURCES.get(data.partition(":")[0])


def options_of(data: str) -> dict[str, Any]:
    """A source's options, each with the type of its default."""
    name, *assignments = data.split(":")
    parameters = inspect.signature(SOURCES[name].curves).parameters.values()
    options = {p.name: p.default for p in parameters if p.default is not p.empty}
    usage = ":".join([name, *(f"{option}={value}" for option, value in options.items())])
    for option, _, text in (assignment.partition("=") for assignment in assignments):
        if option not in options:
            raise InputError(f"The source {name} has no option {option}. In full it reads {usage}.")
        if isinstance(options[option], str):
            options[option] = text
        elif re.fullmatch(r"[0-9]{1,60}([eE][0-9]{1,2})?", text):
            options[option] = int(Decimal(text))
        else:
            raise InputError(f"{option} must be a whole number, as 5000 or 1e6, not {text!r}.")
    return options
