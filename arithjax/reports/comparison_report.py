"""One report that overlays several runs, as the paper's Figures 3, 4, 6 and 8 do."""

import collections
from collections.abc import Mapping
from typing import Any

import numpy as np

from arithjax.reports import charts, wording
from arithjax.reports.page import Page, Part, Picture, Section, Table
from arithjax.reports.run_report import MARGINALS, main_metric, transfer_scores
from arithjax.reports.saliency_agreement import EXPLANATION, agreement_table
from arithjax.reports.saliency_maps import saliency_figure
from arithjax.reports.wording import Results


def comparison_page(
    runs: Mapping[str, Results],
    saliency: Mapping[str, Mapping[str, np.ndarray]],
    agreement: list[dict[str, Any]],
) -> Page:
    scores = {name: wording.held_out_score(run) for name, run in runs.items()}
    sections = [
        Section("Test results", [wording.score_table("run", scores), wording.INTERVALS]),
        Section("Training", _learning_curves(runs)),
    ]
    if transfers := {
        name: transfer_scores(run) for name, run in runs.items() if run.get("transfer")
    }:
        bars = charts.score_bars(transfers, ("f1", "precision", "recall"))
        caption = "Scores by conductor range, as in the paper's Figure 6."
        sections.append(Section("Larger conductors", [Picture("transfer_scores", bars, caption)]))
    if maps := {
        name: by_subset["all"].mean(-1) for name, by_subset in saliency.items() if by_subset
    }:
        sections.append(_saliency_section(maps, agreement))
    concerned = collections.defaultdict(list)
    for name, run in runs.items():
        for notice in (*wording.reduction_notices(run["config"]), *wording.leak_notices(run)):
            concerned[notice].append(name)
    notices = [f"{', '.join(names)}: {notice}" for notice, names in concerned.items()]
    return Page(f"{len(runs)} runs compared", notices, [*sections, _differences(runs)])


def _learning_curves(runs: Mapping[str, Results]) -> list[Picture]:
    captions = {"f1": "Figures 3 and 4", "accuracy": "Figure 8"}
    return [
        Picture(
            f"learning_curves_{metric}",
            charts.learning_curves(histories, metric),
            f"Learning curves, as in the paper's {caption}.",
        )
        for metric, caption in captions.items()
        if (
            histories := {
                n: run["history"] for n, run in runs.items() if main_metric(run) == metric
            }
        )
    ]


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
