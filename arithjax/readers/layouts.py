"""The ways in which a sheet can be read. Names decide where there are any, and else the cells."""

from collections.abc import Collection

import numpy as np

from arithjax.curves.cremona import models_by_label
from arithjax.curves.traces import frobenius_traces
from arithjax.errors import InputError
from arithjax.lfunctions import hecke
from arithjax.lfunctions.kind import ELLIPTIC
from arithjax.primes import first_primes
from arithjax.readers import columns
from arithjax.readers.cells import Cell
from arithjax.readers.columns import (
    CREMONA_LABEL,
    LEAST_TRACES,
    is_label,
    is_number,
    is_text,
    plain_name,
)
from arithjax.readers.equations import is_equation
from arithjax.readers.reading import Reading, are_primes, flag_for, listed
from arithjax.readers.sequences import by_values, prime_places
from arithjax.readers.sheets import SAMPLED_ROWS, Sheet

_TRACE_LETTERS = ("", "a", "ap", "p")
_MOST_EMPTY = 6  # A level with more of the first primes than these is above 500,000.
_TORSION_PAIRS = ([2, 2], [2, 4], [2, 6], [2, 8])


def readings(sheet: Sheet, wanted: Collection[str] = ()) -> list[Reading]:
    """The likeliest first. Coefficients come before traces, since they give any number of those.

    A ``wanted`` column is never taken for a trace.
    """
    targets = {*map(plain_name, wanted), *(columns.FORM_INVARIANTS if sheet.of_any_weight else ())}
    names = [plain_name(title) for title in sheet.titles]
    found = (
        _named_curves(sheet, names)
        or _named_traces(sheet, names, targets)
        or _unnamed(sheet, names, targets)
    )
    if found:
        return found
    others = {*columns.LABELS, *columns.INDICES, *columns.INVARIANTS, *targets}
    spare = [
        i for i, name in enumerate(names) if name not in others and is_number(sheet.cells[0, i])
    ]
    guess = Reading({2: "a4,a6", 5: "ainvs"}.get(len(spare), "ap"), spare)
    could = len(spare) in (2, 5) or len(spare) >= LEAST_TRACES
    raise InputError(
        f"whose columns {listed(sheet.titles)} are not named as a curve or its traces. Name them "
        "as in a1,a2,a3,a4,a6 or a4,a6 or ainvs or a_2,a_3,a_5, in the header or with "
        f"{flag_for(sheet, guess) if could else '--columns'}."
    )


def _named_curves(sheet: Sheet, names: list[str]) -> list[Reading]:
    for letters, numbers, positions in sorted(columns.families(sheet.titles), key=_model_order):
        if meaning := columns.MODELS.get(",".join(f"{letters}{n}" for n in numbers)):
            return [Reading(meaning, positions)]
    if whole := [i for i, name in enumerate(names) if columns.WHOLE.get(name) == "ainvs"]:
        is_spread = is_number(sheet.first_row()[whole[0]])
        return [Reading("ainvs", whole if is_spread else whole[:1])]
    # With c, d or e beside them, a and b may be those of a longer equation.
    if sorted(name for name in names if name in ("a", "b", "c", "d", "e")) == ["a", "b"]:
        return [Reading("a4,a6", [names.index("a"), names.index("b")])]
    return []


def _model_order(family: tuple[str, list[int], list[int]]) -> bool:
    return family[0] == "c"


def _named_traces(sheet: Sheet, names: list[str], targets: set[str]) -> list[Reading]:
    first = sheet.first_row()
    titles = ["" if name in targets else t for name, t in zip(names, sheet.titles, strict=True)]
    families = sorted(columns.families(titles), key=lambda family: -len(family[1]))
    for letters, numbers, positions in families:
        is_of_primes = numbers == first_primes(len(numbers)).tolist()
        if sheet.of_any_weight and len(set(numbers)) == len(numbers) > 2:
            is_of_primes = set(numbers) <= prime_places(len(numbers)).keys()
        if is_of_primes and (letters in _TRACE_LETTERS or len(numbers) >= LEAST_TRACES):
            return [Reading("ap", positions, primes=tuple(numbers))]
        if letters in _TRACE_LETTERS and len(numbers) > 1 and not _count_up(numbers):
            raise InputError(
                f"whose columns {listed([titles[i] for i in positions])} are not a1, a2, a3, a4, "
                "a6, and not the primes 2, 3, 5, … without a gap. Traces need a column for each "
                "prime, the bad ones included. For other columns, give --columns."
            )
    index = next((i for i, name in enumerate(names) if name in columns.PRIMES), None)
    if index is None and "n" in names and _counts(sheet, names.index("n")):
        index = names.index("n")
    if index is None and any(names) and len(sheet.lines) >= LEAST_TRACES:
        index = next((i for i in range(min(len(names), 3)) if are_primes(sheet, i)), None)
    for meaning in ("ap", "an", "traces"):
        positions = [i for i, name in enumerate(names) if columns.WHOLE.get(name) == meaning]
        if positions and (len(positions) == 1 or is_number(first[positions[0]])):
            may_be_down = len(positions) == 1 or index is not None or sheet.is_down
            is_down = may_be_down and is_number(first[positions[0]])
            if is_down and index is None and "n" in names and meaning == "an":
                index = names.index("n")
            reading = Reading(meaning, positions, is_down, index if is_down else None)
            return by_values(sheet, reading) if meaning == "traces" else [reading]
    # Each column is a curve if the rows are primes, or if it has a curve's label for a title.
    others = {*columns.KNOWN, *columns.INDICES, *targets}
    spare = [i for i, name in enumerate(names) if name not in others and is_number(first[i])]
    is_counted_row = index is not None and names[index] == "n" and len(sheet.lines) < len(spare)
    if spare and not is_counted_row and len(sheet.lines) >= LEAST_TRACES:
        has_index = index is not None and (names[index] in others or len(names) == 2)
        spare = [i for i in spare if i != index]
        is_lone = len(names) == 1 and not names[0].isdigit()
        if spare and (has_index or is_lone or all(is_label(sheet.titles[i]) for i in spare)):
            return by_values(sheet, Reading("ap", spare, True, index))
    return []


def _unnamed(sheet: Sheet, names: list[str], targets: set[str]) -> list[Reading]:
    """A column that is plainly of curves, or else numbers that have no name, or only a count."""
    first = sheet.first_row()
    taken = targets | columns.INVARIANTS
    free = [i for i, name in enumerate(names) if name not in taken]
    labels = [i for i in free if is_label(first[i])]
    labels.sort(key=lambda i: not CREMONA_LABEL.fullmatch(first[i]))
    is_alone = sum(not is_text(cell) and cell != "" for cell in first) == 1
    wholes = [i for i in free if _is_whole(first[i], is_alone, bool(labels))]
    if len(wholes) > 1:
        raise InputError(
            f"line {sheet.lines[0]}: no single list holds the curve. Name its column ainvs or ap, "
            f"in a header or as in {flag_for(sheet, Reading('ainvs', wholes[:1]))}."
        )
    if wholes:
        is_long = isinstance(cell := first[wholes[0]], list) and len(cell) >= LEAST_TRACES
        return by_values(sheet, Reading("ap", wholes)) if is_long else [Reading("ainvs", wholes)]

    by_label = [Reading("ainvs", labels[:1])] if labels else []
    titles = ["" if name in taken else t for name, t in zip(names, sheet.titles, strict=True)]
    counted = [
        positions
        for letters, numbers, positions in columns.families(titles)
        if _count_up(numbers)
        and letters != "unnamed"
        and len(numbers) >= {"": 1, "a": hecke.TERMS_TO_BE_SURE}.get(letters, 5)
    ]
    if len(counted) > 1:
        return by_label
    if counted:
        return _numbers(sheet, counted[0], by_label)
    texts = [i for i in free if is_text(first[i]) or first[i] == ""]
    # A label may stand first, or last if it is one of the tables'.
    start = int(is_text(first[0]) or bool(names[0]))
    bare = list(range(start, len(names) - is_label(first[-1])))
    if (
        not any(names)
        and sum(bool(CREMONA_LABEL.fullmatch(first[i])) and first[i][-1].isdigit() for i in labels)
        > 1
    ):
        raise InputError(
            f"line {sheet.lines[0]}: this row has several labels. Give one a line, or choose their "
            f"column as in {flag_for(sheet, by_label[0])}."
        )
    if (
        not any(names[start:])
        and any(is_number(first[i]) for i in bare)
        and list not in map(type, first)
    ):
        return _numbers(sheet, bare, by_label)
    # The cell that should have been a label is named when it is read.
    likely = [i for i in texts if names[i] in ("", "curve", "equation", *columns.LABELS)]
    is_lone = not any(is_number(cell) for cell in first) and len(likely) > 0
    return by_label or ([Reading("ainvs", likely[-1:])] if is_lone else [])


def _is_whole(cell: Cell, is_alone: bool, has_label: bool) -> bool:
    """A short list may be the torsion subgroup, unless it stands alone and cannot be."""
    if not isinstance(cell, list):
        return isinstance(cell, str) and is_equation(cell)
    if len(cell) >= 5:
        return 2 * sum(is_number(a) or columns.is_unknown(a) for a in cell) > len(cell)
    return is_alone and not (has_label and (len(cell) < 2 or cell in _TORSION_PAIRS))


def _numbers(sheet: Sheet, positions: list[int], by_label: list[Reading]) -> list[Reading]:
    """Bare numbers, whose first column may be an index, and whose first row may be a header."""
    first, count, rest = sheet.first_row(), len(sheet.lines), positions[1:]
    if by_label or (is_text(first[0]) and not sheet.titles[0] and not sheet.is_bracketed):
        return _after_labels(sheet, positions, by_label)
    has_no_header = not any(sheet.titles) and not sheet.is_bracketed
    margin = next((i for i in positions if any(c != "" for c in sheet.cells[:, i])), 0)
    if has_no_header and positions[0] == 0 < margin:  # Or else the first traces are unknown.
        starts = range(max(0, margin - _MOST_EMPTY), margin)
        unknown = [Reading("ap", positions[start:]) for start in starts]
        return _numbers(sheet, positions[margin:], []) + unknown
    if not rest:
        found = by_values(sheet, Reading("ap", positions, True)) if count >= LEAST_TRACES else []
        if found == [Reading("ap", positions, True)] and has_no_header and first[positions[0]] == 0:
            found.append(found[0]._replace(has_header=True))
        return found or [Reading("ainvs", positions)]
    across = _across(sheet, positions)
    if has_no_header and first == [0, 1] and count > 1:
        below = _numbers(sheet.below_header()._replace(titles=["0", "1"]), positions, [])
        across += [reading._replace(has_header=True) for reading in below]
    if count >= 3 and are_primes(sheet, positions[0]):
        down = [Reading("ap", rest, True, positions[0])]
        if count < LEAST_TRACES:
            return across if sheet.is_bracketed else down + across
        # In a family such as y² = x³ + px, the other column is constant.
        # Such a family may also take a class of primes, and so skip half of them or more.
        top = sheet.cells[:SAMPLED_ROWS, positions[0]].tolist()
        is_sparse = sheet.of_any_weight and top[-1] > first_primes(3 * len(top) // 2)[-1]
        is_constant = (sheet.cells[:, rest] == sheet.cells[0, rest]).all()
        return down + (across if is_constant or is_sparse else [])
    if count < 2 or not _counts(sheet, positions[0]):
        return across + _unusual(sheet, positions)
    down = by_values(sheet, Reading("ap", rest, True, positions[0]))
    if count >= LEAST_TRACES and [reading.meaning for reading in down] == ["an"]:
        return down
    if sheet.is_bracketed and len(positions) in (2, 5):
        return across
    is_table = sheet.of_any_weight and count >= LEAST_TRACES and are_primes(sheet, rest[0])
    may_be_indexed = len(rest) in (2, 5) or len(rest) >= LEAST_TRACES or (is_table and rest[1:])
    indexed = _numbers(sheet, rest, []) if may_be_indexed else []
    if count < LEAST_TRACES:
        return indexed + across + _unusual(sheet, positions)
    return across + down if len(positions) in (2, 5) else indexed + across + down


def _unusual(sheet: Sheet, positions: list[int]) -> list[Reading]:
    """Columns that all grow as traces do, or the tables' models with a few invariants after."""
    rows = sheet.cells[:SAMPLED_ROWS, positions[:8]].tolist()
    if sheet.is_bracketed or not all(isinstance(cell, int) for row in rows for cell in row):
        return []
    if len(rows) >= 10 and abs(np.array(rows, object)).max(0).min() > 4:
        return by_values(sheet, Reading("ap", positions, True))
    are_models = 5 < len(positions) <= 8 and len(rows) > 1 and all(map(_is_reduced, rows))
    return (
        [Reading("a1,a2,a3,a4,a6", positions[:5])] if are_models and not any(sheet.titles) else []
    )


def _across(sheet: Sheet, positions: list[int]) -> list[Reading]:
    """Five or two numbers are a curve, unless several rows look more like five traces."""
    if len(positions) >= LEAST_TRACES:
        return by_values(sheet, Reading("ap", positions))
    rows = sheet.cells[:SAMPLED_ROWS, positions].tolist()
    are_odd = len(positions) == 5 and 2 * sum(map(_is_reduced, rows)) < len(rows)
    may_be_traces = are_odd and len(rows) >= 3 and not sheet.is_bracketed
    return [Reading("ainvs", positions), *([Reading("ap", positions)] if may_be_traces else [])]


def _after_labels(sheet: Sheet, positions: list[int], by_label: list[Reading]) -> list[Reading]:
    """Numbers beside a label may be the curve or its traces, but also any other invariants."""
    numbers = sheet.cells[0, positions].tolist()
    across = _across(sheet, positions)
    has_names = bool(by_label) and sheet.titles[positions[0]][:1].isalpha()
    if len(numbers) == 5 and _is_reduced(numbers) and not has_names:
        return across
    if len(numbers) in (2, 5):
        if by_label and CREMONA_LABEL.fullmatch(sheet.cells[0, by_label[0].values[0]]):
            return by_label + across
        raise InputError(
            f"line {sheet.lines[0]}: the numbers after this label may be coefficients or other "
            f"invariants. If they are coefficients, give {flag_for(sheet, across[0])}."
        )
    label = sheet.cells[0, by_label[0].values[0]].lower() if by_label else ""
    known = models_by_label([label]) if CREMONA_LABEL.fullmatch(label) else {}
    if not known or across[0].meaning == "an":
        return across
    if len(numbers) < LEAST_TRACES:
        return by_label
    traces = frobenius_traces([known[label]], min(len(numbers), SAMPLED_ROWS))[0].tolist()
    agreeing = sum(a == b for a, b in zip(traces, numbers, strict=False))
    return (
        across if 2 * agreeing > sum(map(is_number, numbers[: len(traces)])) else across + by_label
    )


def fit_five_traces(models: np.ndarray) -> bool:
    return bool((abs(models[:SAMPLED_ROWS]) <= ELLIPTIC.bounds(5)).all())


def _is_reduced(model: list[Cell]) -> bool:
    """Whether a1, a2 and a3 are as in the tables' models."""
    return model[0] in (0, 1) and model[1] in (-1, 0, 1) and model[2] in (0, 1)


def _count_up(numbers: list[int]) -> bool:
    return numbers[0] in (0, 1) and numbers == list(range(numbers[0], numbers[0] + len(numbers)))


def _counts(sheet: Sheet, position: int) -> bool:
    return _count_up(sheet.cells[:, position].tolist())
