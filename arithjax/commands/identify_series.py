"""``identify-series``."""

import argparse
import json

from arithjax.errors import InputError
from arithjax.rationals import as_rational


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
