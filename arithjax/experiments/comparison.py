"""Several runs: a sweep over one field, and a report that overlays finished runs."""

import logging
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from ml_collections import ConfigDict

from arithjax.errors import InputError
from arithjax.experiments.registry import experiment_of
from arithjax.experiments.run import checked_settings, run_settings
from arithjax.runs import files, folder
from arithjax.runs.settings import Settings
from arithjax.training.hosts import on_first_host

logger = logging.getLogger("arithjax")

_SUMMARY = "comparison.json"


def sweep(configs: Mapping[str, ConfigDict], workdir: Path) -> dict[str, Any]:
    """Run each config in the subfolder of its name, and compare them all in ``workdir``."""
    on_first_host(lambda: _require_comparison_folder(workdir))
    runs = {name: checked_settings(config) for name, config in configs.items()}
    for settings in runs.values():
        _require_one_score(settings, "A sweep")
    for name, settings in runs.items():
        logger.info("Run %s.", name)
        run_settings(settings, workdir / name)
    return on_first_host(lambda: compare([workdir / name for name in runs], workdir))


def compare(folders: Sequence[Path], output: Path) -> dict[str, Any]:
    """Write a report on finished runs to ``output``, and return its figures by run."""
    # Matplotlib loads only now, so that training starts sooner.
    from arithjax.reports.comparison_report import comparison_page
    from arithjax.reports.page import write_page
    from arithjax.reports.saliency_agreement import pairwise_agreement

    _require_comparison_folder(output)
    is_unique = len({path.name for path in folders}) == len(folders)
    outcomes = {}
    for run in map(folder.read_run, folders):
        _require_one_score(run.settings, f"A comparison with {run.folder}")
        outcomes[run.folder.name if is_unique and run.folder.name else str(run.folder)] = (
            run.outcome()
        )
    agreement = pairwise_agreement({k: maps["all"] for k, (_, maps) in outcomes.items() if maps})
    summary = {
        "test": {name: results["test"] for name, (results, _) in outcomes.items()},
        "saliency_agreement": agreement,
    }
    files.write_json(output / _SUMMARY, summary)
    write_page(
        comparison_page(outcomes, agreement), output / folder.REPORT, output / folder.FIGURES
    )
    logger.info("Report: %s", output / folder.REPORT)
    return summary


def _require_comparison_folder(path: Path) -> None:
    if not (path / _SUMMARY).exists():
        folder.refuse_to_overwrite(path, (folder.MANIFEST, folder.REPORT, folder.FIGURES))


def _require_one_score(settings: Settings, what: str) -> None:
    if not experiment_of(settings).predict:
        raise InputError(f"{what} needs runs with one score each. An audit keeps those in arms/.")
