"""What an experiment is. A new one is one module with an ``EXPERIMENT``, and one line here."""

import dataclasses
import importlib
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from arithjax.runs.fingerprints import Fingerprints
from arithjax.runs.folder import Run
from arithjax.runs.results import Outcome
from arithjax.runs.rules import one_of
from arithjax.runs.settings import Settings
from arithjax.runs.targets import Columns

if TYPE_CHECKING:
    from arithjax.reports.page import Page


# Each loads on first use, with only its own libraries.
_MODULES = {
    "discrimination": "arithjax.experiments.discrimination",
    "supervised": "arithjax.experiments.supervised",
    "audit": "arithjax.experiments.audit",
    "learned_rank": "arithjax.experiments.learned_rank",
    "weights": "arithjax.experiments.weights",
}


@dataclasses.dataclass(frozen=True)
class Experiment[Data]:
    """The steps of a run, in their order, and what a finished one can do.

    Attributes:
        check: refuses settings that cannot work, and gives them with nothing left open.
        prepare: loads the data through the cache. Nothing after it needs PARI or FLINT.
        fingerprints: of the data, and of the equations that turn it into examples.
        run: trains or resumes in a folder, and scores.
        page: the report. It loads Matplotlib, which training need not wait for.
        predict: named columns of answers, for input of the kind that ``predicts_from`` names. An
            experiment of several models has none.
    """

    check: Callable[[Settings], Settings]
    prepare: Callable[[Settings], Data]
    fingerprints: Callable[[Settings, Data], Fingerprints]
    run: Callable[[Settings, Data, Path], Outcome]
    page: Callable[[Settings, Outcome], Page]
    predict: Callable[[Run, Any], Columns] | None = None
    predicts_from: Literal["traces", "series"] = "traces"


def experiment_of(settings: Settings) -> Experiment[Any]:
    one_of(_MODULES).check("experiment", settings.experiment)
    return importlib.import_module(_MODULES[settings.experiment]).EXPERIMENT
