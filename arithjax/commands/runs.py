"""``run`` and ``compare``."""

import argparse
import difflib
import json
import re
from pathlib import Path
from typing import Any

from absl import flags
from ml_collections import ConfigDict, config_flags

from arithjax import configs
from arithjax.errors import InputError
from arithjax.experiments import comparison
from arithjax.experiments.run import train_and_evaluate

_CONFIGS = Path(configs.__file__).parent


def run(args: argparse.Namespace) -> None:
    name, _, variant = (args.name or args.config).partition(":")
    path = _config_path(name)
    workdir = args.workdir or Path("runs", f"{path.stem}-{variant}" if variant else path.stem)
    if not args.sweep:
        results = train_and_evaluate(load_config(path, variant, args.overrides), workdir)
        _print({key: results[key] for key in ("test", "data", "examples_per_second")})
        return
    if not re.fullmatch(r"\w+=[\w.+-]+(,[\w.+-]+)*", args.sweep):
        raise InputError(f"--sweep takes FIELD=A,B,... as in num_primes=100,200, not {args.sweep}.")
    field, _, values = args.sweep.partition("=")
    settings = [f"{field}={value}" for value in values.split(",")]
    sweep = {s: load_config(path, variant, [*args.overrides, f"--config.{s}"]) for s in settings}
    _print(comparison.sweep(sweep, args.workdir or workdir.with_name(f"{workdir.name}-by-{field}")))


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


def _config_path(name: str) -> Path:
    built_in = {path.stem: path for path in sorted(_CONFIGS.glob("[!_]*.py"))}
    if name in built_in:
        return built_in[name]
    if name.endswith(".py") and Path(name).is_file():
        return Path(name)
    raise InputError(f"There is no config {name}. Give a .py file or one of {', '.join(built_in)}.")


def _print(summary: dict[str, Any]) -> None:
    print(json.dumps(summary, indent=2))
