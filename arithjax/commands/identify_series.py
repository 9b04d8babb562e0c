"""``identify-series``."""

import argparse
import json

from arithjax.errors import InputError


def identify_series(args: argparse.Namespace) -> None:
    from arithjax.qseries.identify import identify
    from arithjax.readers import series_terms
    from arithjax.readers.series_files import read_series

    given = args.leading_exponent
    exponent = None if given is None else series_terms.exponent(given.strip().replace("−", "-"))
    if given is not None and exponent is None:
        raise InputError(f"--leading-exponent takes a number such as -1/24, not {given!r:.40}.")
    every = read_series(args.file, args.layout, args.series)
    if given is not None and len(every) > 1:
        raise InputError("--leading-exponent is for one series. Choose it with --series NAME.")
    for place, (name, coefficients, offset, step) in enumerate(every):
        found = identify.identify_series(coefficients, exponent, step=step, offset=offset)
        fields = ({"series": name} if len(every) > 1 else {}) | dict(found)
        if args.json:
            print(json.dumps(fields), flush=True)
            continue
        lines = [f"{k.replace('_', ' ')}: {v}" for k, v in fields.items() if v is not None]
        print(*([""] if place else []), *lines, sep="\n", flush=True)
