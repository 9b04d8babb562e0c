"""``run``, ``prepare`` and ``compare``."""

import argparse
import contextlib
import json
import os
import sys
from pathlib import Path
from typing import Any

from arithjax.cache import cache_folder
from arithjax.commands import control_c
from arithjax.commands.config_flags import find_config, load_config, parse_sweep
from arithjax.errors import InputError
from arithjax.experiments import comparison
from arithjax.experiments.run import prepare_data, train_and_evaluate
from arithjax.runs.results import Results
from arithjax.training.hosts import is_first_host, join_hosts, naming_lost_hosts
from arithjax.training.streams import forgiving


def run(args: argparse.Namespace) -> None:
    peers = (args.coordinator, args.num_processes, args.process_id)
    if args.distributed or any(value is not None for value in peers):
        sys.stdout = os.fdopen(os.dup(1), "w")  # Gloo and NCCL print; only results belong there.
        os.dup2(2, 1)
        with control_c.left_to_the_system():
            join_hosts(*peers)
        args.has_joined_hosts = True
    # A user's config or model may print, and the results are in the folder whoever reads them.
    with contextlib.redirect_stdout(forgiving(sys.stdout, BrokenPipeError)), naming_lost_hosts():
        _print(_sweep(args) if args.sweep else _run(args))


def _run(args: argparse.Namespace) -> dict[str, Any]:
    path, variant = find_config(args.name or args.config)
    config = load_config(path, variant, args.overrides)
    return _summary(train_and_evaluate(config, args.workdir or _usual_folder(path, variant)))


def _sweep(args: argparse.Namespace) -> dict[str, Any]:
    if len(args.sweep) > 1:
        raise InputError("A sweep varies one field. Run one for each value of the other field.")
    path, variant = find_config(args.name or args.config)
    field, flags = parse_sweep(*args.sweep)
    configs = {k: load_config(path, variant, [*args.overrides, flag]) for k, flag in flags.items()}
    workdir = args.workdir or Path(f"{_usual_folder(path, variant)}-by-{field}")
    return comparison.sweep(field, configs, workdir)


def _usual_folder(config: Path, variant: str) -> Path:
    return Path("runs", f"{config.stem}-{variant}" if variant else config.stem)


def prepare(args: argparse.Namespace) -> None:
    with contextlib.redirect_stdout(forgiving(sys.stdout, BrokenPipeError)):
        prepare_data(load_config(*find_config(args.name or args.config), args.overrides))
        _print({"cache": str(cache_folder())})


def compare(args: argparse.Namespace) -> None:
    _print(comparison.compare(args.run_dirs, args.output))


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
        print(json.dumps(summary, indent=2), flush=True)
