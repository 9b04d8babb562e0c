"""``identify-traces`` and ``identify-series``. Each loads only its own libraries."""

import argparse
import json
from typing import Any

from arithjax.errors import InputError
from arithjax.rationals import as_rational

_MIN_PRIMES_OF_A_CURVE = 100


def identify_traces(args: argparse.Namespace) -> None:
    from arithjax.cache import keep_compiled_programs
    from arithjax.curves import cremona
    from arithjax.curves.traces import frobenius_traces
    from arithjax.lfunctions.converse import identify
    from arithjax.readers.curve_files import read_curves

    keep_compiled_programs()
    names, values, holds_curves, *_ = read_curves(args.file)
    if holds_curves:
        needed = identify.primes_needed(args.max_conductor or cremona.MAX_CONDUCTOR)
        values = frobenius_traces(values, max(needed, _MIN_PRIMES_OF_A_CURVE))
    for name, found in zip(
        names, identify.identify_traces(values, args.max_conductor), strict=True
    ):
        print(json.dumps({"input": name, **found}) if args.json else f"{name!r}: {_line(found)}")


def identify_series(args: argparse.Namespace) -> None:
    from arithjax.qseries.identify import identify
    from arithjax.readers.series_files import read_series_file

    try:
        exponent = args.leading_exponent and as_rational(args.leading_exponent)
    except InputError as error:
        raise InputError(f"--leading-exponent: {error}") from None
    coefficients, offset, step = read_series_file(args.file)
    found = identify.identify_series(coefficients, exponent, step=step, offset=offset)
    if args.json:
        print(json.dumps(dict(found)))
        return
    for field, value in found.items():
        if value is not None:
            print(f"{field.replace('_', ' ')}: {value}")


def _line(found: Any) -> str:
    fields = ("conductor", "root_number", "analytic_rank", "label")
    parts = [
        f"{name.replace('_', ' ')} {found[name]}" for name in fields if found[name] is not None
    ]
    sentences = [f"{', '.join([found.verdict, *parts])}.", found.note]
    if found.twists_checked:
        sentences.append(f"{len(found.twists_checked)} twisted equations hold too.")
    if found.conductor:
        sentences.append(f"Conductors up to {found.max_conductor:,} were tried.")
    return " ".join(sentences)
