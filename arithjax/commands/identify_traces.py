"""``identify-traces``."""

import argparse
import json
from typing import Any


def identify_traces(args: argparse.Namespace) -> None:
    from arithjax.cache import keep_compiled_programs
    from arithjax.lfunctions.converse import identify
    from arithjax.lfunctions.converse.verdicts import TraceIdentification
    from arithjax.readers.curve_files import read_curves

    keep_compiled_programs()
    file, labels = read_curves(args.file, args.columns, of_any_weight=True), not args.no_tables
    if file.holds_curves:
        identify.require_weight_of_curves(args.weight)
        results = identify.identify_curves(file.values, args.max_conductor, labels=labels)
    else:
        results = identify.identify_traces(
            file.values, args.max_conductor, weight=args.weight, labels=labels
        )
    answers = zip(file.labels, results, strict=True)
    singular = TraceIdentification("singular", note="Its discriminant is 0.")
    for name, found in file.with_singular(answers, lambda name: (name, singular)):
        line = _line(found, is_searched=not file.holds_curves)
        print(json.dumps({"input": name, **found}) if args.json else f"{name!r}: {line}")


def _line(found: Any, is_searched: bool) -> str:
    fields = ("weight", "conductor", "character", "root_number", "analytic_rank", "label", "ainvs")
    parts = [
        f"{name.replace('_', ' ')} {found[name]}"
        for name in fields
        if found[name] not in (None, "trivial")
    ]
    sentences = [f"{', '.join([found.verdict, *parts])}.", found.note]
    if found.twists_checked:
        sentences.append(f"Twisted equations that hold too: {len(found.twists_checked)}.")
    if found.conductor and is_searched:
        sentences.append(f"Conductors up to {found.max_conductor:,} were tried.")
    return " ".join(sentences)
