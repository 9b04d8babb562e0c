"""Several runs: a sweep over one field, and a report that overlays finished runs."""

import logging
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from ml_collections import ConfigDict

from arithjax.errors import InputError
from arithjax.experiments import run_folder
from arithjax.experiments.config_checks import check_config
from arithjax.experiments.run import train_and_evaluate
from arithjax.reports.saliency_agreement import pairwise_agreement
from arithjax.training.hosts import on_first_host

logger = logging.getLogger("arithjax")

_SUMMARY = "comparison.json"


def sweep(configs: Mapping[str, ConfigDict], workdir: Path) -> dict[str, Any]:
    """Run each config in the subfolder of its name, and compare them all in ``workdir``."""
    on_first_host(lambda: _require_comparison_folder(workdir))
    for config in configs.values():
        _require_single_model(config, "A sweep")
        check_config(config)
    for name, config in configs.items():
        logger.info("Run %s.", name)
        train_and_evaluate(config, workdir / name)
    return on_first_host(lambda: compare([workdir / name for name in configs], workdir))


def compare(folders: Sequence[Path], output: Path) -> dict[str, Any]:
    """Write a report on finished runs to ``output``, and return its figures by run."""
    # Matplotlib loads only now, so that training starts sooner.
    from arithjax.reports.comparison_report import comparison_page
    from arithjax.reports.page import write_page

    _require_comparison_folder(output)
    is_unique = len({folder.name for folder in folders}) == len(folders)
    results, saliency = {}, {}
    for folder in folders:
        _require_single_model(run_folder.read_config(folder), f"A comparison with {folder}")
        name = folder.name if is_unique and folder.name else str(folder)
        results[name], saliency[name] = run_folder.read_outcome(folder)
    agreement = pairwise_agreement({name: maps["all"] for name, maps in saliency.items() if maps})
    summary = {
        "test": {name: run["test"] for name, run in results.items()},
        "saliency_agreement": agreement,
    }
    output.mkdir(parents=True, exist_ok=True)
    run_folder.write_json(output / _SUMMARY, summary)
    page = comparison_page(results, saliency, agreement)
    write_page(page, output / run_folder.REPORT, output / run_folder.FIGURES)
    logger.info("Report: %s", output / run_folder.REPORT)
    return summary


def _require_comparison_folder(folder: Path) -> None:
    if not (folder / _SUMMARY).exists():
        taken = (run_folder.MANIFEST, run_folder.REPORT, run_folder.FIGURES)
        run_folder.refuse_to_overwrite(folder, taken)


def _require_single_model(config: ConfigDict, what: str) -> None:
    if config.experiment == "audit":
        raise InputError(f"{what} needs runs of one model each. An audit keeps those in arms/.")
    if config.experiment == "weights":
        raise InputError(f"{what} needs runs on curves. Give each weights run its own --workdir.")
