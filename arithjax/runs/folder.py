"""A run's folder: who may write to it, and what it holds."""

import contextlib
import dataclasses
from collections.abc import Iterator
from pathlib import Path

from arithjax.errors import InputError
from arithjax.runs import files
from arithjax.runs.fingerprints import Fingerprints, require_unchanged
from arithjax.runs.lock import lock
from arithjax.runs.migrations import FORMAT_VERSION, migrated
from arithjax.runs.results import Outcome, Results
from arithjax.runs.settings import MAY_CHANGE, WITHOUT_EFFECT, Settings
from arithjax.training.hosts import on_first_host

MANIFEST = "run.json"
RESULTS = "results.json"
TARGET = "target.json"
SCOPE = "scope.json"
FIT = "fit.json"
SALIENCY = "saliency.npz"
REPORT = "report.html"
FIGURES = "figures"
CHECKPOINTS = "checkpoints"
ARMS = "arms"
ROWS = "rows"
_WRITTEN = (RESULTS, TARGET, SCOPE, SALIENCY, REPORT, FIGURES, CHECKPOINTS, ARMS, ROWS)


@dataclasses.dataclass(frozen=True)
class Run:
    """What a folder holds. ``settings`` are the latest, and ``results`` may be of earlier ones."""

    folder: Path
    settings: Settings
    fingerprints: Fingerprints
    results: Results | None

    @property
    def reported_settings(self) -> Settings:
        return Settings.of(self.results["config"]) if self.results else self.settings

    def has_finished(self, settings: Settings) -> bool:
        """Whether the results are those of these settings."""
        differing = self.reported_settings.differences(settings).keys() - WITHOUT_EFFECT
        return bool(self.results) and not differing

    def outcome(self) -> Outcome:
        if not self.results:
            raise InputError(f"The run in {self.folder} has not finished. Run its command again.")
        has_maps = "saliency_curves" in self.results
        return Outcome(self.results, files.read_arrays(self.folder / SALIENCY) if has_maps else {})


def read_run(folder: Path) -> Run:
    """The run in a folder of any format, with its configs in today's."""
    if not (folder / MANIFEST).is_file():
        raise InputError(f"{folder} is not a run folder: it has no {MANIFEST}.")
    manifest = files.read_json(folder / MANIFEST)
    if not _holds(manifest, format_version=int, config=dict) or manifest["format_version"] < 1:
        raise InputError(f"{folder / MANIFEST} is not an arithjax run's. Choose another folder.")
    if manifest["format_version"] > FORMAT_VERSION:
        raise InputError(f"{folder} was written by a later arithjax. Upgrade to open it.")
    results = None
    if (folder / RESULTS).is_file():
        if not _holds(results := files.read_json(folder / RESULTS), config=dict, data=dict):
            raise InputError(
                f"{folder / RESULTS} does not hold a run's results. Move it away, and run the "
                "command again to score the model anew."
            )
        results = {"format_version": 1} | results
        results["config"] = migrated(results["config"], results["format_version"])
    settings = Settings.of(migrated(manifest["config"], manifest["format_version"]))
    return Run(folder, settings, manifest.get("fingerprints", {}), results)


def read_run_on_every_host(folder: Path) -> Run:
    def as_json() -> tuple[object, ...]:
        run = read_run(folder)
        return run.settings.config, run.fingerprints, run.results

    config, *rest = on_first_host(as_json)
    return Run(folder, Settings.of(config), *rest)  # type: ignore[arg-type]


@contextlib.contextmanager
def claim(folder: Path, settings: Settings) -> Iterator[Run]:
    """Hold the folder for one run. It must be unused, or hold a run of the same config."""
    with contextlib.ExitStack() as held:
        holds_work = on_first_host(lambda: _take(folder, settings, held))
        yield read_run_on_every_host(folder) if holds_work else Run(folder, settings, {}, None)


def begin(run: Run, settings: Settings, fingerprints: Fingerprints) -> None:
    """Record what the run is now asked for, unless its data or its equations have changed."""
    # Another host's libraries may round otherwise, and the first host's data is what counts.
    on_first_host(lambda: require_unchanged(run.folder, run.fingerprints, fingerprints))
    manifest = {"format_version": FORMAT_VERSION, "config": settings.config}
    files.write_json(
        run.folder / MANIFEST, manifest | {"fingerprints": fingerprints | run.fingerprints}
    )


def finish(folder: Path, outcome: Outcome) -> None:
    """Replace the results, and only then remove the models that no results describe any more."""
    if outcome.saliency:
        files.write_arrays(folder / SALIENCY, outcome.saliency)
    files.write_json(folder / RESULTS, {"format_version": FORMAT_VERSION} | outcome.results)
    on_first_host(lambda: _remove_undescribed_models(folder))


def refuse_to_overwrite(folder: Path, names: tuple[str, ...]) -> None:
    if taken := [name for name in names if (folder / name).exists()]:
        raise InputError(
            f"{folder} already holds {', '.join(taken)}, which this command did not write and "
            "would replace. Choose another folder."
        )


def _holds(record: object, **types: type) -> bool:
    return isinstance(record, dict) and all(isinstance(record.get(k), t) for k, t in types.items())


def _take(folder: Path, settings: Settings, held: contextlib.ExitStack) -> bool:
    """Whether it holds work, which a run that was refused or failed at its start does not."""
    folder.mkdir(parents=True, exist_ok=True)
    held.enter_context(lock(folder))
    if not (folder / MANIFEST).exists():
        refuse_to_overwrite(folder, _WRITTEN)
        return False
    run = read_run(folder)
    if not run.results and not any(folder.glob(f"**/{CHECKPOINTS}/*")):
        return False
    _refuse_other_config(run, settings)
    return True


def _refuse_other_config(run: Run, settings: Settings) -> None:
    differences = [
        f"{field} (there {there}, here {here})"
        for field, (there, here) in run.settings.differences(settings).items()
        if field not in MAY_CHANGE
    ]
    if run.results and settings.num_epochs < (finished := run.reported_settings.num_epochs):
        differences.append(f"num_epochs (there {finished}, here only {settings.num_epochs})")
    if differences:
        raise InputError(
            f"{run.folder} holds a run whose config differs in {', '.join(differences)}. "
            "Choose another --workdir, or use the same values to resume."
        )


def _remove_undescribed_models(folder: Path) -> None:
    for record in (folder / RESULTS, *folder.glob(f"{ROWS}/*/*/{FIT}")):
        described = files.read_json(record).get("model_file")
        for path in record.parent.iterdir():
            if files.MODEL_NAME.fullmatch(path.name) and path.name != described:
                path.unlink()
