"""``build-dataset``."""

import argparse
import contextlib
import importlib.util
import json
import sys

from arithjax.datasets import BUILDERS
from arithjax.errors import InputError


def build_dataset(args: argparse.Namespace) -> None:
    name, _, config = args.name.partition("/")
    builders = {builder.name: builder for builder in BUILDERS}
    if name not in builders:
        raise InputError(f"There is no data set {name}. Give one of {', '.join(builders)}.")
    if config and config not in (configs := builders[name].builder_configs):
        raise InputError(f"{name} has no config {config}. Give one of {', '.join(configs)}.")
    if not importlib.util.find_spec("array_record"):
        raise InputError(
            "build-dataset writes its files with array-record, which is not installed. It exists "
            "for Linux and for macOS on Apple silicon: run `pip install array-record` there."
        )
    with contextlib.redirect_stdout(sys.stderr):  # TFDS prints its progress.
        builder = builders[name](
            config=config or None, data_dir=args.data_dir, file_format="array_record"
        )
        builder.download_and_prepare()
    sizes = {split: info.num_examples for split, info in builder.info.splits.items()}
    print(json.dumps({"folder": str(builder.data_dir), "splits": sizes}, indent=2))
