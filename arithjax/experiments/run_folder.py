"""A run's folder: who may write to it, and the files that it holds."""

import contextlib
import json
import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import filelock
import numpy as np
from ml_collections import ConfigDict

from arithjax.errors import InputError
from arithjax.storage import replacing
from arithjax.training.hosts import is_first_host, on_first_host

FORMAT_VERSION = 1

MANIFEST = "run.json"
RESULTS = "results.json"
SALIENCY = "saliency.npz"
REPORT = "report.html"
FIGURES = "figures"
CHECKPOINTS = "checkpoints"
ARMS = "arms"
ROWS = "rows"
LOCK = ".arithjax.lock"

# A run may go on for longer, stop at any epoch that it has not yet passed, or take other rows.
_MAY_CHANGE = {"num_epochs", "checkpoint_seconds", "rows", "extrapolation_rows"}


def as_plain(config: ConfigDict) -> dict[str, Any]:
    """A config as it reads back from JSON."""
    return json.loads(config.to_json())


@contextlib.contextmanager
def claim(workdir: Path, config: ConfigDict) -> Iterator[None]:
    """Hold the folder for one run. It must be unused, or hold a run of the same config."""
    with contextlib.ExitStack() as held:
        on_first_host(lambda: _take(workdir, config, held))
        yield


def _take(workdir: Path, config: ConfigDict, held: contextlib.ExitStack) -> None:
    workdir.mkdir(parents=True, exist_ok=True)
    try:
        held.enter_context(filelock.FileLock(workdir / LOCK).acquire(blocking=False))
    except filelock.Timeout:
        raise InputError(
            f"Another run is using {workdir}. Wait for it, or choose another --workdir."
        ) from None
    if not (workdir / MANIFEST).exists():
        refuse_to_overwrite(workdir, (RESULTS, SALIENCY, REPORT, FIGURES, CHECKPOINTS, ARMS, ROWS))
    else:
        stored = read_config(workdir)
        if _holds_work(workdir):
            _refuse_other_config(workdir, as_plain(stored), as_plain(config))
    write_json(workdir / MANIFEST, {"format_version": FORMAT_VERSION, "config": as_plain(config)})


def refuse_to_overwrite(folder: Path, names: tuple[str, ...]) -> None:
    if taken := [name for name in names if (folder / name).exists()]:
        raise InputError(
            f"{folder} already holds {', '.join(taken)}, which this command did not write and "
            "would replace. Choose another folder."
        )


def read_config(workdir: Path) -> ConfigDict:
    """The config of the run in a folder."""
    if not (workdir / MANIFEST).is_file():
        raise InputError(f"{workdir} is not a run folder: it has no {MANIFEST}.")
    manifest = read_json(workdir / MANIFEST)
    if not isinstance(manifest, dict) or manifest.keys() != {"format_version", "config"}:
        raise InputError(f"{workdir / MANIFEST} is not an arithjax run's. Choose another folder.")
    if manifest["format_version"] > FORMAT_VERSION:
        raise InputError(f"{workdir} was written by a later arithjax. Upgrade to open it.")
    return ConfigDict(manifest["config"])


def read_outcome(workdir: Path) -> tuple[dict[str, Any], dict[str, np.ndarray]]:
    """A finished run's results and saliency maps."""
    read_config(workdir)
    if not (workdir / RESULTS).is_file():
        raise InputError(f"The run in {workdir} has not finished. Run its command again first.")
    results = read_json(workdir / RESULTS)
    return results, read_arrays(workdir / SALIENCY) if "saliency_curves" in results else {}


def write_outcome(workdir: Path, results: dict[str, Any], saliency: dict[str, Any]) -> None:
    if saliency:
        write_arrays(workdir / SALIENCY, saliency)
    write_json(workdir / RESULTS, results)


def is_finished(workdir: Path, config: ConfigDict) -> bool:
    """Whether the folder's results are those of exactly this config."""
    results = workdir / RESULTS
    return results.is_file() and read_json(results)["config"] == as_plain(config)


def read_json(path: Path) -> Any:
    with _naming_damage(path):
        return json.loads(path.read_bytes())


def read_arrays(path: Path) -> dict[str, np.ndarray]:
    with _naming_damage(path), path.open("rb") as file, np.load(file) as arrays:
        return dict(arrays)


@contextlib.contextmanager
def _naming_damage(path: Path) -> Iterator[None]:
    try:
        yield
    except (ValueError, EOFError, zipfile.BadZipFile) as error:
        raise InputError(
            f"{path} is damaged: {error}. Restore it, or use another folder."
        ) from None


def write_json(path: Path, value: Any) -> None:
    if is_first_host():
        with replacing(path) as file:
            file.write(f"{json.dumps(value, indent=2)}\n".encode())


def write_arrays(path: Path, arrays: dict[str, np.ndarray]) -> None:
    if is_first_host():
        with replacing(path) as file:
            np.savez(file, allow_pickle=False, **arrays)


def _holds_work(workdir: Path) -> bool:
    """False for a run that was refused or failed before it saved anything."""
    return (workdir / RESULTS).exists() or any(workdir.glob(f"**/{CHECKPOINTS}/*"))


def _refuse_other_config(workdir: Path, stored: dict[str, Any], wanted: dict[str, Any]) -> None:
    differences = [
        f"{field} (there {stored.get(field, 'absent')}, here {wanted.get(field, 'absent')})"
        for field in sorted((stored.keys() | wanted.keys()) - _MAY_CHANGE)
        if stored.get(field) != wanted.get(field)
    ]
    if (workdir / RESULTS).exists():
        finished = read_json(workdir / RESULTS)["config"]["num_epochs"]
        if wanted["num_epochs"] < finished:
            differences.append(f"num_epochs (there {finished}, here only {wanted['num_epochs']})")
    if differences:
        raise InputError(
            f"{workdir} holds a run whose config differs in {', '.join(differences)}. "
            "Choose another --workdir, or use the same values to resume."
        )
