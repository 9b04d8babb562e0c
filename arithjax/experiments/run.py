"""One run, from its config to the results and the report in its folder."""

import importlib.metadata
import logging
import platform
import shutil
from pathlib import Path
from typing import Any

import jax
from ml_collections import ConfigDict

from arithjax.cache import keep_compiled_programs
from arithjax.errors import InputError
from arithjax.experiments import run_folder
from arithjax.experiments.config_checks import check_config
from arithjax.experiments.discrimination import run_discrimination
from arithjax.experiments.rank import run_rank
from arithjax.experiments.resources import check_resources
from arithjax.training.hosts import on_first_host

logger = logging.getLogger("arithjax")

_PACKAGES = (
    "arithjax",
    "jax",
    "jaxlib",
    "flax",
    "optax",
    "orbax-checkpoint",
    "numpy",
    "cypari2",
    "python-flint",
)
_OWN_TO_A_TRANSFER = ("transfer_ranges", "transfer_fraction", "source_run", "max_saliency_curves")


def train_and_evaluate(config: ConfigDict, workdir: str | Path) -> dict[str, Any]:
    """Run or resume the config in ``workdir``, and return what its results.json holds."""
    workdir = Path(workdir)
    config = resolved_config(config)
    check_config(config)
    check_resources(config)
    keep_compiled_programs()
    with run_folder.claim(workdir, config):
        if on_first_host(lambda: run_folder.is_finished(workdir, config)):
            logger.info("%s holds this run, finished, so there is nothing to resume.", workdir)
        else:
            results, saliency = _run(config, workdir)
            run_folder.write_outcome(workdir, _provenance(config) | results, saliency)
        results = on_first_host(lambda: _write_report(workdir))
    logger.info("Report: %s", workdir / run_folder.REPORT)
    return results


def resolved_config(config: ConfigDict) -> ConfigDict:
    """The config itself or, if it names a ``source_run``, that run's."""
    if not config.get("source_run"):
        return config
    source = Path(config.source_run)
    inherited = on_first_host(lambda: run_folder.as_plain(_source_config(source)))
    logger.info("The model, the protocol and the training settings are those of %s.", source)
    return ConfigDict(inherited | {field: config[field] for field in _OWN_TO_A_TRANSFER})


def _run(config: ConfigDict, workdir: Path) -> tuple[dict[str, Any], dict[str, Any]]:
    if config.get("source_run"):  # A copy keeps this run whole, whatever becomes of the source.
        source, own = (Path(run) / run_folder.CHECKPOINTS for run in (config.source_run, workdir))
        on_first_host(lambda: str(shutil.copytree(source, own, dirs_exist_ok=True)))
    # Each experiment loads only its own libraries.
    if config.experiment == "weights":
        from arithjax.experiments.weights.run import run_weights

        return run_weights(config, workdir), {}
    if config.experiment == "audit":
        from arithjax.experiments.audit import run_audit

        return run_audit(config, workdir, train_and_evaluate)
    return (run_rank if config.experiment == "rank" else run_discrimination)(config, workdir)


def _write_report(workdir: Path) -> dict[str, Any]:
    # Matplotlib loads only now, so that training starts sooner.
    from arithjax.reports import audit_report, page, run_report, weights_report

    results, saliency = run_folder.read_outcome(workdir)
    match results["config"]["experiment"]:
        case "audit":
            report = audit_report.audit_page(results)
        case "weights":
            report = weights_report.weights_page(results)
        case _:
            report = run_report.run_page(results, saliency)
    page.write_page(report, workdir / run_folder.REPORT, workdir / run_folder.FIGURES)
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


def _source_config(source: Path) -> ConfigDict:
    inherited = run_folder.read_config(source)
    if inherited.experiment != "discrimination":
        raise InputError(f"source_run must tell curves from fakes, which {source} does not.")
    if not run_folder.is_finished(source, inherited):
        raise InputError(
            f"The run in {source} has not finished. Finish it, with a lower num_epochs if need be."
        )
    return inherited
