"""``run``, ``prepare`` and ``compare``."""

import argparse
import difflib
import json
import os
import re
import sys
from pathlib import Path
from typing import Any

from absl import flags
from ml_collections import ConfigDict, config_flags

from arithjax import configs
from arithjax.cache import cache_folder
from arithjax.errors import InputError
from arithjax.experiments import comparison
from arithjax.experiments.run import prepare_data, train_and_evaluate
from arithjax.runs.results import Results
from arithjax.training.hosts import is_first_host, join_hosts, naming_lost_hosts

_CONFIGS = Path(configs.__file__).parent


def run(args: argparse.Namespace) -> None:
    peers = (args.coordinator, args.num_processes, args.process_id)
    if not args.distributed and all(value is None for value in peers):
        _run(args)
        return
    join_hosts(*peers)
    args.has_joined_hosts = True
    sys.stdout = os.fdopen(os.dup(1), "w")  # Gloo and NCCL print, and only results belong there.
    os.dup2(2, 1)
    with naming_lost_hosts():
        _run(args)


def _run(args: argparse.Namespace) -> None:
    path, variant = _named_config(args)
    workdir = args.workdir or Path("runs", f"{path.stem}-{variant}" if variant else path.stem)
    if not args.sweep:
        results = train_and_evaluate(load_config(path, variant, args.overrides), workdir)
        _print(_summary(results))
        return
    if not re.fullmatch(r"\w+=[\w.+-]+(,[\w.+-]+)*", args.sweep):
        raise InputError(f"--sweep takes FIELD=A,B,... as in num_primes=100,200, not {args.sweep}.")
    field, _, values = args.sweep.partition("=")
    settings = [f"{field}={value}" for value in values.split(",")]
    sweep = {s: load_config(path, variant, [*args.overrides, f"--config.{s}"]) for s in settings}
    _print(comparison.sweep(sweep, args.workdir or workdir.with_name(f"{workdir.name}-by-{field}")))


def prepare(args: argparse.Namespace) -> None:
    prepare_data(load_config(*_named_config(args), args.overrides))
    _print({"cache": str(cache_folder())})


def compare(args: argparse.Namespace) -> None:
    _print(comparison.compare(args.run_dirs, args.output))


def load_config(path: Path, variant: str, overrides: list[str]) -> ConfigDict:
    """The file's config, changed by flags of the form --config.FIELD=VALUE."""
    source = f"--config={path}:{variant}" if variant else f"--config={path}"
    fields = list(_parse_flags([source]))
    for override in overrides:
        match = re.match(r"--(?:no)?config\.([^=]*)", override)
        if not match:
            raise InputError(f"Unknown argument {override}. Set a field as --config.FIELD=VALUE.")
        if match[1] not in fields:
            closest = ", ".join(difflib.get_close_matches(match[1], fields) or fields)
            raise InputError(f"{path.name} has no field {match[1]}. Did you mean: {closest}?")
    return _parse_flags([source, *overrides])


def _parse_flags(arguments: list[str]) -> ConfigDict:
    argv, values = ["arithjax", *arguments], flags.FlagValues()
    config_flags.DEFINE_config_file("config", flag_values=values, sys_argv=argv)
    try:
        values(argv)
    except (flags.Error, SyntaxError, TypeError) as error:
        raise InputError(str(error)) from None
    return values.config


def _named_config(args: argparse.Namespace) -> tuple[Path, str]:
    """The file and the variant."""
    name, _, variant = (args.name or args.config).partition(":")
    built_in = {path.stem: path for path in sorted(_CONFIGS.glob("[!_]*.py"))}
    if name in built_in:
        return built_in[name], variant
    if name.endswith(".py") and Path(name).is_file():
        return Path(name), variant
    raise InputError(f"There is no config {name}. Give a .py file or one of {', '.join(built_in)}.")


def _summary(results: Results) -> dict[str, Any]:
    summary: dict[str, Any] = {"test": results["test"]}
    if "baselines" in results:
        metrics = results["test"] or {}
        summary["baselines"] = {
            name: {metric: value for metric, value in score.items() if metric in metrics}
            for name, score in results["baselines"].items()
        }
    return summary | {
        "data": results["data"],
        "examples_per_second": results["examples_per_second"],
    }


def _print(summary: dict[str, Any]) -> None:
    if is_first_host():
        print(json.dumps(summary, indent=2))
