"""One run, from its config to the results and the report in its folder."""

import importlib.metadata
import json
import logging
import platform
from pathlib import Path
from typing import Any

import jax
from ml_collections import ConfigDict

from arithjax.errors import InputError
from arithjax.experiments.registry import experiment_of
from arithjax.jax_settings import standard_jax
from arithjax.runs import folder
from arithjax.runs.compiled_programs import keep_programs_for_all_hosts
from arithjax.runs.resources import check_resources
from arithjax.runs.results import Outcome, Results
from arithjax.runs.settings import Settings
from arithjax.training.hosts import on_first_host
from arithjax.training.memory import naming_lack_of_memory

logger = logging.getLogger("arithjax")

_PACKAGES = (
    *("arithjax", "jax", "jaxlib", "flax", "optax", "orbax-checkpoint"),
    *("numpy", "scikit-learn", "cypari2", "python-flint"),
)


@standard_jax()
def train_and_evaluate(config: ConfigDict, workdir: str | Path) -> Results:
    """Run or resume the config in ``workdir``, and return what its results.json holds."""
    return run_settings(checked_settings(config), Path(workdir))


@standard_jax()
def prepare_data(config: ConfigDict) -> None:
    """Fill the data cache, so that a machine without PARI or FLINT can train."""
    settings = checked_settings(config)
    experiment_of(settings).prepare(settings)


def checked_settings(config: ConfigDict) -> Settings:
    """A config travels no further down than this."""
    try:
        fields = json.loads(ConfigDict(config).to_json())
    except (TypeError, ValueError) as error:
        raise InputError(
            f"A config must be a ConfigDict of plain numbers, text and tuples: {error}"
        ) from None
    settings = Settings.of(fields)
    return experiment_of(settings).check(settings)


@standard_jax()
@naming_lack_of_memory()
def run_settings(settings: Settings, workdir: Path) -> Results:
    experiment = experiment_of(settings)
    check_resources(settings)
    keep_programs_for_all_hosts()
    with folder.claim(workdir, settings) as stored:
        _save_model_of_format_1(stored, settings)
        data = experiment.prepare(settings)
        folder.begin(stored, settings, experiment.fingerprints(settings, data))
        if stored.has_finished(settings):
            logger.info("%s holds this run, finished, so there is nothing to resume.", workdir)
        else:
            _finish(settings, data, workdir)
        results = on_first_host(lambda: _write_report(workdir))
    logger.info("Report: %s", workdir / folder.REPORT)
    return results


def _save_model_of_format_1(stored: folder.Run, settings: Settings) -> None:
    """Such a run has its model only in its last checkpoint, which more training would remove."""
    is_old = stored.results and stored.results["format_version"] == 1
    if is_old and stored.has_finished(stored.settings) and not stored.has_finished(settings):
        logger.info("Saving the finished model of %s, and scoring it again.", stored.folder)
        data = experiment_of(settings).prepare(stored.settings)
        _finish(stored.settings, data, stored.folder)


def _finish(settings: Settings, data: Any, workdir: Path) -> None:
    results, saliency = experiment_of(settings).run(settings, data, workdir)
    installed = {
        name: found.version
        for name in _PACKAGES
        for found in importlib.metadata.distributions(name=name)
    }
    provenance: Results = {
        "config": settings.config,
        "versions": {"python": platform.python_version()} | installed,
        "devices": [device.device_kind for device in jax.devices()],
    }
    folder.finish(workdir, Outcome(provenance | results, saliency))


def _write_report(workdir: Path) -> Results:
    from arithjax.reports.page import standard_style, write_page  # Loads Matplotlib.

    run = folder.read_run(workdir)
    outcome, settings = run.outcome(), run.reported_settings
    with standard_style():
        page = experiment_of(settings).page(settings, outcome)
        write_page(page, workdir / folder.REPORT, workdir / folder.FIGURES)
    return outcome.results
