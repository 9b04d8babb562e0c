"""The choice among the readings that a sheet allows."""

import contextlib
from collections.abc import Callable

import numpy as np

from arithjax.errors import InputError
from arithjax.lfunctions.converse.identify import bare_verdicts
from arithjax.readers import columns, growth
from arithjax.readers.reading import Reading, flag_for, place_of, title_at
from arithjax.readers.sheets import Sheet

_ROWS_TO_CHOOSE = 200
# These decide every conductor in Cremona's tables, in about two seconds.
_ROWS_TO_IDENTIFY, _PRIMES_TO_IDENTIFY = 3, 500
_MEANINGS = {"ap": "traces a_p", "an": "coefficients a_n"}
_DEGREE_FOUR = 2  # Such traces reach twice a newform's bound, and the converse test names them.
_MODEL_AND_INVARIANTS = 8  # Five coefficients, and a few numbers beside them.

_Read = list[tuple[Reading, np.ndarray]]
_Reader = Callable[[Sheet, Reading], np.ndarray]


def chosen(sheet: Sheet, candidates: list[Reading], read: _Reader) -> Reading:
    """The one that gives curves or traces, or else the one whose traces are seen to be modular."""
    reading = _the_only(sheet, candidates, read)
    if sheet.of_any_weight and _is_bare_row(sheet, reading):
        with contextlib.suppress(InputError):  # It is named when the whole sheet is read.
            return _after_invariants(sheet.part(slice(_ROWS_TO_IDENTIFY + 1)), reading, read)
    return reading


def _after_invariants(sheet: Sheet, reading: Reading, read: _Reader) -> Reading:
    """A first number beyond the bound is a wrong trace, unless the traces after it are modular."""
    if (growth.excess(read(sheet, reading))[:, : growth.EDGE] > 1).any():
        for start in range(1, min(growth.EDGE, len(reading.values) - columns.LEAST_TRACES) + 1):
            rest = reading._replace(values=reading.values[start:])
            if _verdicts(read(sheet, rest)) == {"modular"}:
                return rest
    return reading


def _the_only(sheet: Sheet, candidates: list[Reading], read: _Reader) -> Reading:
    if len(candidates) == 1:
        return candidates[0]
    possible = []
    for reading in candidates:
        rows = None if reading.is_down else _ROWS_TO_CHOOSE
        if sheet.of_any_weight and reading.is_down and reading.index_at is None:
            rows = _PRIMES_TO_IDENTIFY  # Any large table of a higher weight may be read so.
        sample = sheet.part(slice(rows))
        try:
            possible.append((reading, read(sample, reading)))
        except InputError:
            continue
    if sheet.of_any_weight and len(possible) > 1:
        possible = _growing_as_traces(possible) or possible
    if len(possible) > 1:
        possible = _modular(possible, sheet.of_any_weight) or possible
    is_b_file = any(r.index_at is not None and len(r.values) == 1 for r, _ in possible)
    if not is_b_file and any(reading.holds_curves for reading, _ in possible):
        # Small coefficients often look like traces with one wrong, so that needs a near match.
        possible = [pair for pair in possible if not _outliers(*pair, has_curves=True)]
    if len(possible) > 1:
        ways = (
            f"{flag_for(sheet, reading)} for {_MEANINGS.get(reading.meaning, 'curves')} in "
            f"{place_of(sheet, reading)}"
            for reading, _ in possible
        )
        raise InputError(f"which can be read in more than one way. Give {', or '.join(ways)}.")
    return possible[0][0] if possible else candidates[0]


def _growing_as_traces(possible: _Read) -> _Read:
    """A row may have one trace beyond its bound, unless a curve's, or fewer columns, have none."""
    has_curves = any(reading.holds_curves for reading, _ in possible)
    outliers = [_outliers(reading, values, has_curves) for reading, values in possible]
    pairs = list(zip(possible, outliers, strict=True))
    clean = [pair for pair, count in pairs if count == 0]

    def is_bettered(reading: Reading) -> bool:
        return any(
            (other.meaning, other.is_down) == (reading.meaning, reading.is_down)
            and (values.dtype != object or len(other.values) < len(reading.values))
            for other, values in clean
        )

    return [
        pair for pair, count in pairs if count == 0 or (count == 1 and not is_bettered(pair[0]))
    ]


def _outliers(reading: Reading, values: np.ndarray, has_curves: bool) -> int:
    """0 for none, 1 for at most one in a row, and 2 for numbers that are no traces."""
    if reading.meaning != "ap" or values.dtype != object:
        return 0
    # Some weight fits any few numbers that grow, as do a model and an invariant or two after it.
    is_model = has_curves and not reading.is_down and values.shape[1] <= _MODEL_AND_INVARIANTS
    if is_model or growth.strange_rows(values, 1, reading.is_down).any():
        return 2
    if not reading.is_down and growth.strange_columns(values):
        return 2
    return int((growth.excess(values) > 1).any())


def _modular(possible: _Read, of_any_weight: bool) -> _Read:
    """A near match counts only where no reading is modular as it stands."""
    verdicts = [set() if r.holds_curves else _verdicts(values) for r, values in possible]
    pairs = list(zip(possible, verdicts, strict=True))
    exact = [pair for pair, found in pairs if found == {"modular"}]
    near = [pair for pair, found in pairs if found and found <= {"modular", "near_match"}]
    return exact or (near if of_any_weight else [])


def _verdicts(traces: np.ndarray) -> set[str]:
    sample = traces[:_ROWS_TO_IDENTIFY, :_PRIMES_TO_IDENTIFY]
    try:
        # A column that is no trace could pass for a slip, so none is mended here.
        found = bare_verdicts(sample, weight=None)
    except InputError:
        return set()
    return {result.verdict for result in found}


def doubts(sheet: Sheet, reading: Reading, traces: np.ndarray, lines: list[int]) -> list[str]:
    """Notes on traces that no header calls so. Numbers that are unlike traces are refused."""
    if traces.dtype != object or reading.meaning != "ap" or _are_named(sheet, reading):
        return []
    insist = f"If all are traces, give {flag_for(sheet, reading)}."
    is_spread = _is_bare_row(sheet, reading)
    if (
        is_spread
        and traces.shape[1] <= _MODEL_AND_INVARIANTS
        and set(map(type, traces.flat)) == {int}
    ):
        raise InputError(
            f"whose {traces.shape[1]} numbers a row are no curve's traces, and may be an equation "
            f"with other columns. Name each with --columns, as in index,a1,a2,a3,a4,a6. {insist}"
        )
    if is_spread and (strange := growth.strange_columns(traces)):
        at, half = strange[0], len(reading.values) / 2
        start = max((i + 1 for i in strange if i < half), default=0)
        end = min((i for i in strange if i >= half), default=None)
        rest = reading._replace(values=reading.values[start:end])
        remedy = f"Name each column, as in {flag_for(sheet, rest)}. " if rest.values else ""
        raise InputError(
            f"whose column {reading.values[at] + 1} is unlike the traces of any weight, and may be "
            f"an invariant such as the level. {remedy}{insist}"
        )
    rows = growth.strange_rows(traces, _DEGREE_FOUR, reading.is_down)
    if rows.any() if reading.is_down else rows.mean() > 1 / 2:
        place = f"on line {lines[int(rows.argmax())]}"
        if reading.is_down:
            place = f"in {title_at(sheet, reading.values[rows.argmax() % len(reading.values)])}"
        raise InputError(
            f"whose numbers {place} do not grow with p as the traces of any weight do. If other "
            f"columns stand among the traces, name each with --columns. {insist}"
        )
    if is_spread and (growth.excess(traces)[:, 0] > 1).any():
        rest = reading._replace(values=reading.values[1:])
        return [f"a_2 is beyond its bound, and if it is no trace, give {flag_for(sheet, rest)}"]
    return []


def _is_bare_row(sheet: Sheet, reading: Reading) -> bool:
    is_across = reading.meaning == "ap" and not reading.is_down and len(reading.values) > 1
    return is_across and not _are_named(sheet, reading)


def _are_named(sheet: Sheet, reading: Reading) -> bool:
    name = columns.plain_name(sheet.titles[reading.values[0]])
    return name in columns.WHOLE or bool(reading.primes)
