"""Several runs: a sweep over one field, and a report that overlays finished runs."""

import dataclasses
import itertools
import logging
import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from ml_collections import ConfigDict

from arithjax.errors import InputError
from arithjax.experiments.registry import experiment_of
from arithjax.experiments.run import checked_settings, run_settings
from arithjax.runs import files, folder
from arithjax.runs.effects import why_without_effect
from arithjax.runs.results import Outcome
from arithjax.runs.settings import Settings
from arithjax.training.hosts import on_first_host

logger = logging.getLogger("arithjax")

_SUMMARY = "comparison.json"
_LONGEST_NAME = 60  # A longer one leaves a figure no room beside its legend.


def sweep(field: str, configs: Mapping[str, ConfigDict], workdir: Path) -> dict[str, Any]:
    """Run each config in the subfolder of its name, and compare them all in ``workdir``."""
    on_first_host(lambda: _require_comparison_folder(workdir))
    runs = {name: checked_settings(config) for name, config in configs.items()}
    for settings in runs.values():
        _require_one_score(settings, "A sweep")
    _require_an_effect(field, configs, runs)
    for name, settings in runs.items():
        logger.info("Run %s.", name)
        run_settings(settings, workdir / name)
    return on_first_host(lambda: compare([workdir / name for name in runs], workdir))


def compare(folders: Sequence[Path], output: Path) -> dict[str, Any]:
    """Write a report on finished runs to ``output``, and return its figures by run."""
    # Matplotlib loads only now, so that training starts sooner.
    from arithjax.reports.comparison_report import comparison_page
    from arithjax.reports.page import standard_style, write_page
    from arithjax.reports.saliency_agreement import pairwise_agreement

    _require_comparison_folder(output)
    outcomes, folders = {}, list({path.resolve(): path for path in folders}.values())
    for name, path in zip(_names(folders), folders, strict=True):
        run = folder.read_run(path)
        _require_one_score(run.settings, f"A comparison with {run.folder}")
        outcomes[name] = run.outcome()
    agreement = pairwise_agreement({k: maps["all"] for k, (_, maps) in outcomes.items() if maps})
    summary = {
        "test": {name: results["test"] for name, (results, _) in outcomes.items()},
        "saliency_agreement": agreement,
    }
    files.write_json(output / _SUMMARY, summary)
    for notice in (twins := _identical_runs(outcomes)):
        logger.warning("%s", notice)
    with standard_style():
        page = comparison_page(outcomes, agreement)
        page = dataclasses.replace(page, notices=[*twins, *page.notices])
        write_page(page, output / folder.REPORT, output / folder.FIGURES)
    logger.info("Report: %s", output / folder.REPORT)
    return summary


def _require_an_effect(
    field: str, configs: Mapping[str, ConfigDict], runs: Mapping[str, Settings]
) -> None:
    """Refuse a sweep whose runs would not be what their names say, or would all be the same."""
    for name, settings in runs.items():
        asked = Settings.of(settings.config | {field: configs[name][field]})
        if settings.source_run and asked.differences(settings):
            raise InputError(
                f"{field} cannot be swept, since source_run sets it to that of "
                f"{settings.source_run}. Leave source_run out, or sweep over source_run."
            )
        if reason := why_without_effect(field, settings):
            raise InputError(f"{field} has no effect here: {reason}. Sweep another field.")
    for (name, settings), (other, others) in itertools.combinations(runs.items(), 2):
        if settings.config == others.config:
            raise InputError(f"{name} and {other} are the same run. Give each value once.")


def _identical_runs(outcomes: Mapping[str, Outcome]) -> list[str]:
    """Whether a field such as patience or include_cm has an effect shows only in the results."""
    alike: dict[str, list[str]] = {}
    for name, (results, _) in outcomes.items():
        found = [results.get(key) for key in ("model_file", "history", "test", "transfer", "rows")]
        alike.setdefault(repr(found), []).append(name)
    return [
        f"{' and '.join(names)} have the very same model and scores, so no difference between "
        "their configs had any effect on them."
        for names in alike.values()
        if len(names) > 1
    ]


def _names(folders: Sequence[Path]) -> list[str]:
    """Each folder's own name, or its path if those clash, in a form that figures can show."""
    for texts in ([Path(os.path.normpath(p.absolute())).name for p in folders], map(str, folders)):
        if len(set(names := [_showable(text) for text in texts])) == len(folders):
            return names
    return [f"{number}: {name}" for number, name in enumerate(names, 1)]


def _showable(name: str) -> str:
    name = "".join(character if character.isprintable() else "?" for character in name)
    if len(name) > _LONGEST_NAME:
        name = f"{name[: _LONGEST_NAME // 2]}…{name[-_LONGEST_NAME // 2 :]}"
    return f"./{name}" if name.startswith("_") else name  # A legend would leave that name out.


def _require_comparison_folder(path: Path) -> None:
    if not (path / _SUMMARY).exists():
        folder.refuse_to_overwrite(path, (folder.MANIFEST, folder.REPORT, folder.FIGURES))


def _require_one_score(settings: Settings, what: str) -> None:
    if not experiment_of(settings).predict:
        raise InputError(f"{what} needs runs with one score each. An audit keeps those in arms/.")
