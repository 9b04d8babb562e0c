"""``identify-traces``."""

import argparse
import json
from typing import Any

_MIN_PRIMES_OF_A_CURVE = 100


def identify_traces(args: argparse.Namespace) -> None:
    from arithjax.cache import keep_compiled_programs
    from arithjax.curves import cremona
    from arithjax.curves.traces import frobenius_traces
    from arithjax.lfunctions.converse import identify
    from arithjax.readers.curve_files import read_curves

    keep_compiled_programs()
    names, values, holds_curves, *_ = read_curves(args.file, args.columns)
    if holds_curves:
        needed = identify.primes_needed(args.max_conductor or cremona.MAX_CONDUCTOR)
        values = frobenius_traces(values, max(needed, _MIN_PRIMES_OF_A_CURVE))
    for name, found in zip(
        names, identify.identify_traces(values, args.max_conductor), strict=True
    ):
        print(json.dumps({"input": name, **found}) if args.json else f"{name!r}: {_line(found)}")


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
