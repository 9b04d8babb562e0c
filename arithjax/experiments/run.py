"""One run, from its config to the results and the report in its folder."""

import importlib.metadata
import logging
import platform
import shutil
from pathlib import Path
from typing import Any

import jax
from ml_collections import ConfigDict

from arithjax.errors import InputError
from arithjax.experiments import run_folder
from arithjax.experiments.audit import run_audit
from arithjax.experiments.config_checks import check_config
from arithjax.experiments.discrimination import run_discrimination
from arithjax.experiments.rank import run_rank
from arithjax.reports.audit_report import audit_page
from arithjax.reports.page import write_page
from arithjax.reports.run_report import run_page

logger = logging.getLogger("arithjax")

_PACKAGES = ("arithjax", "jax", "jaxlib", "flax", "optax", "orbax-checkpoint", "numpy", "cypari2")
_OWN_TO_A_TRANSFER = ("transfer_ranges", "transfer_fraction", "source_run", "max_saliency_curves")


def train_and_evaluate(config: ConfigDict, workdir: str | Path) -> dict[str, Any]:
    """Run or resume the config in ``workdir``, and return what its results.json holds."""
    workdir = Path(workdir)
    source = Path(config.source_run) if config.get("source_run") else None
    if source:
        config = _config_from_source(config, source)
    check_config(config)
    with run_folder.claim(workdir, config):
        if run_folder.is_finished(workdir, config):
            logger.info("%s holds this run, finished, so there is nothing to resume.", workdir)
        else:
            if source:  # A copy keeps this run whole, whatever becomes of the source.
                saved = run_folder.CHECKPOINTS
                shutil.copytree(source / saved, workdir / saved, dirs_exist_ok=True)
            if config.experiment == "audit":
                results, saliency = run_audit(config, workdir, train_and_evaluate)
            else:
                run = run_rank if config.experiment == "rank" else run_discrimination
                results, saliency = run(config, workdir)
            run_folder.write_outcome(workdir, _provenance(config) | results, saliency)
        results, saliency = run_folder.read_outcome(workdir)
        page = audit_page(results) if config.experiment == "audit" else run_page(results, saliency)
        write_page(page, workdir / run_folder.REPORT, workdir / run_folder.FIGURES)
    logger.info("Report: %s", workdir / run_folder.REPORT)
    return results


def _provenance(config: ConfigDict) -> dict[str, Any]:
    installed = {
        name: found.version
        for name in _PACKAGES
        for found in importlib.metadata.distributions(name=name)
    }
    return {
        "config": run_folder.as_plain(config),
        "versions": {"python": platform.python_version()} | installed,
        "devices": [device.device_kind for device in jax.devices()],
    }


def _config_from_source(config: ConfigDict, source: Path) -> ConfigDict:
    """The finished run's config, with this one's transfer ranges."""
    inherited = run_folder.read_config(source)
    if inherited.experiment != "discrimination":
        raise InputError(f"source_run must tell curves from fakes, which {source} does not.")
    if not run_folder.is_finished(source, inherited):
        raise InputError(
            f"The run in {source} has not finished. Finish it, with a lower num_epochs if need be."
        )
    logger.info("The model, the protocol and the training settings are those of %s.", source)
    return ConfigDict(inherited.to_dict() | {field: config[field] for field in _OWN_TO_A_TRANSFER})
