"""One report that overlays several runs, as the paper's Figures 3, 4, 6 and 8 do."""

import collections
from collections.abc import Mapping
from typing import Any

import numpy as np

from arithjax.reports import charts, wording
from arithjax.reports.page import Page, Part, Picture, Section, Table
from arithjax.reports.reliability import reliability_sections
from arithjax.reports.run_report import transfer_scores
from arithjax.reports.saliency_agreement import EXPLANATION, agreement_table
from arithjax.reports.saliency_maps import MARGINALS, saliency_figure
from arithjax.reports.weights_report import errors_by_row
from arithjax.runs.results import Outcome, Results
from arithjax.runs.settings import Settings
from arithjax.training.scores import Metric


def comparison_page(outcomes: Mapping[str, Outcome], agreement: list[dict[str, Any]]) -> Page:
    runs = {name: outcome.results for name, outcome in outcomes.items()}
    scores = {
        f"{name}: {method}": score
        for name, run in runs.items()
        for method, score in wording.with_baselines("model", run).items()
    }
    sections = [Section("Test results", [wording.score_table("run", scores), wording.INTERVALS])]
    by_metric: dict[Metric, dict[str, Results]] = collections.defaultdict(dict)
    for name, run in runs.items():
        if "history" in run:
            by_metric[wording.main_metric(wording.held_out_score(run))][name] = run
    for metric, alike in by_metric.items():
        sections += [_training_section(alike, metric), *reliability_sections(alike)]
    if of_forms := {name: run for name, run in runs.items() if "rows" in run}:
        sections.append(Section("Errors by row", errors_by_row(of_forms)))
    if transfers := {k: transfer_scores(run) for k, run in runs.items() if run.get("transfer")}:
        points = charts.score_points(transfers, ("f1", "precision", "recall"))
        caption = "Scores by conductor range, as in the paper's Figure 6."
        sections.append(Section("Larger conductors", [Picture("transfer_scores", points, caption)]))
    if maps := {name: maps["all"].mean(-1) for name, (_, maps) in outcomes.items() if maps}:
        sections.append(_saliency_section(maps, agreement))
    concerned = collections.defaultdict(list)
    for name, run in runs.items():
        settings = Settings.of(run["config"])
        for notice in (*wording.reduction_notices(settings), *wording.leak_notices(run)):
            concerned[notice].append(name)
    notices = [f"{', '.join(names)}: {notice}" for notice, names in concerned.items()]
    return Page(f"{len(runs)} runs compared", notices, [*sections, _differences(runs)])


def _training_section(runs: Mapping[str, Results], metric: Metric) -> Section:
    figure = charts.learning_curves({name: run["history"] for name, run in runs.items()}, metric)
    caption = "Learning curves, as in the paper's Figures 3, 4 and 8."
    return Section("Training", [Picture(f"learning_curves_{metric}", figure, caption)])


def _saliency_section(maps: Mapping[str, np.ndarray], agreement: list[dict[str, Any]]) -> Section:
    captions = {2: f"The mean of R and B. {MARGINALS}", 1: "The 1d networks, by prime."}
    parts: list[Part] = [
        Picture(f"saliency_{rank}d", saliency_figure(alike), caption)
        for rank, caption in captions.items()
        if (alike := {name: values for name, values in maps.items() if values.ndim == rank})
    ]
    if agreement:
        parts += [agreement_table(agreement), EXPLANATION]
    return Section("Saliency", parts)


def _differences(runs: Mapping[str, Results]) -> Section:
    configs = [run["config"] for run in runs.values()]
    fields = sorted({field for config in configs for field in config})
    rows = [[field, *(str(config.get(field, "–")) for config in configs)] for field in fields]
    differing = [row for row in rows if len(set(row[1:])) > 1]
    return Section("Where the configs differ", [Table(["field", *runs], differing)])
