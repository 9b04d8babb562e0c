"""``rank``, which prints a row of CSV for each curve."""

import argparse

from arithjax.cache import keep_compiled_programs
from arithjax.commands.csv_output import print_rows
from arithjax.ranks.answers import COLUMNS, answer_rows
from arithjax.ranks.inputs import subjects_of
from arithjax.readers.curve_files import read_curves


def rank(args: argparse.Namespace) -> None:
    subjects = subjects_of(read_curves(args.file, args.columns))
    rows = answer_rows(subjects, args.method, args.num_primes, args.seconds, args.model)
    if args.method != "descent":
        keep_compiled_programs()
    print_rows([COLUMNS])
    print_rows(rows)
