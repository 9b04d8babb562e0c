"""Why does F1 level off near 0.80? One network and seven baselines, under several protocols."""

import logging
from pathlib import Path
from typing import TYPE_CHECKING

from arithjax.experiments import discrimination
from arithjax.experiments.protocols import ARMS
from arithjax.experiments.registry import Experiment
from arithjax.experiments.run import run_settings
from arithjax.runs import folder
from arithjax.runs.curve_baselines import rule_logits
from arithjax.runs.curve_runs import Problem, resampled_groups
from arithjax.runs.fingerprints import Fingerprints
from arithjax.runs.results import Outcome, Results
from arithjax.runs.rules import one_of, some
from arithjax.runs.settings import Settings

if TYPE_CHECKING:
    from arithjax.reports.page import Page

logger = logging.getLogger("arithjax")

Data = dict[str, discrimination.Data]  # By arm. The paper's is always there: it sets the budget.


def check(settings: Settings) -> Settings:
    some(one_of(ARMS)).check("arms", settings.arms)
    # Every arm sets the same fields, so one arm's check serves all.
    arm = discrimination.check(settings.changed(**ARMS["sound"]))
    return settings.changed(**{k: v for k, v in arm.config.items() if k not in ARMS["sound"]})


def prepare(settings: Settings) -> Data:
    return {
        name: discrimination.prepare(_arm(settings, name)) for name in {"paper", *settings.arms}
    }


def fingerprint(settings: Settings, data: Data) -> Fingerprints:
    return {
        f"{subject} of the arm {name}": value
        for name in settings.arms
        for subject, value in discrimination.fingerprint(_arm(settings, name), data[name]).items()
    }


def run(settings: Settings, data: Data, workdir: Path) -> Outcome:
    arms = {}
    for name in settings.arms:
        logger.info("Arm %s.", name)
        own, splits = _arm(settings, name), data[name].splits
        arms[name] = _without_network(discrimination.problem_of(own, splits))
        if settings.train_networks:
            # Equal budgets: a smaller training split gets more epochs.
            scale = len(data["paper"].splits["train"]) / len(splits["train"])
            own = own.changed(num_epochs=max(round(settings.num_epochs * scale), 1))
            arms[name]["network"] = run_settings(own, workdir / folder.ARMS / name)

    first = arms[settings.arms[0]]
    network = first.get("network", Results())
    speed, test = network.get("examples_per_second"), network.get("test")
    return Outcome(Results(data=first["data"], examples_per_second=speed, test=test, arms=arms), {})


def page(settings: Settings, outcome: Outcome) -> Page:
    from arithjax.reports.audit_report import audit_page

    return audit_page(settings, outcome.results)


def _arm(settings: Settings, name: str) -> Settings:
    shared = {k: v for k, v in settings.config.items() if k not in ("arms", "train_networks")}
    return Settings.of(shared | ARMS[name] | {"experiment": "discrimination"})


def _without_network(problem: Problem) -> Results:
    train, test = problem.examples["train"], problem.examples["test"]
    outputs = problem.baseline_outputs()
    rules = rule_logits(train, test.rows, problem.settings.kind)
    outputs |= {name: logits[:, None] for name, logits in rules.items()}
    groups = resampled_groups(problem.splits["test"], len(test.labels))
    return {
        "protocol": {field: problem.settings.config[field] for field in ARMS["sound"]},
        **problem.describe(),
        "baselines": {k: problem.target.score(test.labels, x, groups) for k, x in outputs.items()},
    }


EXPERIMENT = Experiment(check, prepare, fingerprint, run, page)
