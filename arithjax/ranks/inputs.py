"""What users give to ``rank``, as one type."""

from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from arithjax.curves.cremona import Curves
from arithjax.curves.weierstrass import are_singular, as_models
from arithjax.errors import InputError
from arithjax.lfunctions.kind import checked_traces
from arithjax.primes import first_primes
from arithjax.readers.cells import as_text
from arithjax.readers.columns import plain_name
from arithjax.readers.curve_files import CurveFile, parse_curves, read_curves

_CONDUCTOR_TITLES = ("conductor", "level", "n")
_ROOT_NUMBER_TITLES = ("root_number", "sign", "epsilon")
_NOT_KNOWN = ("", "None", "nan", "NaN", "NA", "?")
_PRIMES_TO_CHECK = 100


class Subjects(NamedTuple):
    """Curves or traces. Only traces need a conductor and a root number, which are 0 if unknown."""

    file: CurveFile
    conductors: np.ndarray
    root_numbers: np.ndarray


def subjects_of(curves: Any, conductors: Any = None, root_numbers: Any = None) -> Subjects:
    """Where these two are not given, a file's columns of those names stand for them."""
    found = _as_file(curves)
    if found.holds_curves:
        if conductors is not None or root_numbers is not None:
            raise InputError(
                "conductors and root_numbers go with traces. Equations give their own."
            )
        return Subjects(found, np.empty(0), np.empty(0))
    conductors = _whole_numbers(found, conductors, _CONDUCTOR_TITLES)
    signs = _whole_numbers(found, root_numbers, _ROOT_NUMBER_TITLES)
    for is_wrong, problem in (
        (abs(signs) > 1, "a root number is 1 or -1"),
        ((conductors != 0) & (conductors < 11), "no conductor is below 11"),
        (_contradict(conductors, found.values), "a prime of the conductor has an impossible trace"),
    ):
        if is_wrong.any():
            raise InputError(f"In the row {found.labels[is_wrong.argmax()]}, {problem}. Check it.")
    return Subjects(found, conductors, signs.astype(np.int8))


def _as_file(curves: Any) -> CurveFile:
    if isinstance(curves, CurveFile):
        return curves
    if isinstance(curves, str | Path):
        return read_curves(curves)
    if isinstance(curves, Curves):
        return CurveFile(curves.labels.tolist(), curves.ainvs, True, [], {})
    if isinstance(curves, list | tuple | np.ndarray) and len(curves):
        if all(isinstance(curve, str) for curve in curves):
            return parse_curves("\n".join(curves))
        if not hasattr(curves[0], "__len__"):  # One row.
            curves = [curves]
        if isinstance(curves[0], list | tuple | np.ndarray) and len(curves[0]) > 5:
            traces = checked_traces(curves)
            return CurveFile([str(row + 1) for row in range(len(traces))], traces, False, [], {})
    models = as_models(curves)
    labels, is_singular = np.array([as_text(m) for m in models.tolist()]), are_singular(models)
    singular = tuple((row, str(labels[row])) for row in np.flatnonzero(is_singular).tolist())
    return CurveFile(labels[~is_singular].tolist(), models[~is_singular], True, [], {}, singular)


def _whole_numbers(found: CurveFile, given: Any, titles: tuple[str, ...]) -> np.ndarray:
    if given is None:
        by_name = {plain_name(title): cells for title, cells in found.columns.items()}
        named = (by_name[name] for name in map(plain_name, titles) if name in by_name)
        given = next(named, [0] * len(found.labels))
    texts = [str(cell).removesuffix(".0") for cell in np.ravel(np.array(given, object))]
    if len(texts) != len(found.labels):
        raise InputError(f"Give a {titles[0]} for each of the {len(found.labels):,} rows.")
    for label, text in zip(found.labels, texts, strict=True):
        if text not in _NOT_KNOWN and not (text.removeprefix("-").isdecimal() and len(text) < 4000):
            raise InputError(f"In the row {label}, the {titles[0]} {text[:40]!r} is not whole.")
    return np.array([0 if text in _NOT_KNOWN else int(text) for text in texts], object)


def _contradict(conductors: np.ndarray, traces: np.ndarray) -> np.ndarray:
    """a_p is ±1 where p divides the conductor once, and 0 where it does so more often."""
    is_wrong, known = np.zeros(len(traces), bool), np.flatnonzero(conductors != 0)
    for column, p in enumerate(first_primes(min(traces.shape[1], _PRIMES_TO_CHECK)).tolist()):
        rows = known[conductors[known] % p == 0]
        is_wrong[rows] |= abs(traces[rows, column]) != (conductors[rows] % p**2 != 0)
    return is_wrong
