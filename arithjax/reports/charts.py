"""Learning curves, confusion matrices and bars."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from arithjax.reports.wording import METRIC_NAMES, Results


def new_figure(width: float, height: float) -> Figure:
    return Figure((width, height), dpi=110, layout="constrained")


def learning_curves(histories: Mapping[str, Sequence[Results]], metric: str) -> Figure:
    """The metric and the loss by epoch: a colour for each run, dashed on the training batches."""
    figure = new_figure(11, 4.2)
    for axes, quantity in zip(figure.subplots(1, 2), (metric, "loss"), strict=True):
        for colour, (name, history) in enumerate(histories.items()):
            for split in (key for key in history[0] if key != "epoch"):
                axes.plot(
                    [entry["epoch"] for entry in history],
                    [entry[split][quantity] for entry in history],
                    "--" if split == "train" else "-",
                    color=f"C{colour}",
                    marker="o" if len(history) <= 20 else None,
                    markerfacecolor="white" if split == "train" else None,
                    markersize=4,
                    label=f"{name}, {split}" if name else split,
                )
        axes.set(xlabel="epoch", ylabel=METRIC_NAMES[quantity])
        axes.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
        axes.grid(alpha=0.3)
    figure.legend(*axes.get_legend_handles_labels(), loc="outside right upper", frameon=False)
    return figure


def confusion_matrices(matrices: Mapping[str, Any], classes: Sequence[str]) -> Figure:
    """Counts, shaded by their share of the true class."""
    side = 2.2 + 0.6 * len(classes)
    figure = new_figure(0.4 + side * len(matrices), side)
    panels = figure.subplots(1, len(matrices), squeeze=False)[0]
    for axes, (title, matrix) in zip(panels, matrices.items(), strict=True):
        counts = np.array(matrix)
        shares = counts / np.maximum(counts.sum(1, keepdims=True), 1)
        axes.imshow(shares, cmap="Blues", vmin=0, vmax=1)
        for (row, column), share in np.ndenumerate(shares):
            text, colour = (
                f"{counts[row, column]:,}\n{share:.1%}",
                "white" if share > 0.55 else "black",
            )
            axes.text(column, row, text, ha="center", va="center", color=colour)
        axes.set_xticks(range(len(classes)), classes)
        axes.set_yticks(range(len(classes)), classes)
        axes.set(xlabel="predicted", ylabel="true")
        axes.set_title(title, fontsize=10)
    return figure


def score_bars(scores: Mapping[str, Mapping[str, Results]], metrics: Sequence[str]) -> Figure:
    """``scores[series][group]`` as horizontal bars with intervals, a panel for each metric."""
    groups = list(dict.fromkeys(group for series in scores.values() for group in series))
    figure = new_figure(11, 1.3 + 0.16 * len(groups) * (len(scores) + 1))
    panels = figure.subplots(1, len(metrics), sharey=True, squeeze=False)[0]
    thickness = 1 / (len(scores) + 1)
    for axes, metric in zip(panels, metrics, strict=True):
        for index, (name, series) in enumerate(scores.items()):
            shown = {group: score for group, score in series.items() if metric in score}
            places = [groups.index(g) + (index - (len(scores) - 1) / 2) * thickness for g in shown]
            values = [score[metric] for score in shown.values()]
            axes.barh(places, values, thickness, color=f"C{index}", label=name)
            for place, score in zip(places, shown.values(), strict=True):
                if "intervals" in score:
                    axes.hlines(place, *score["intervals"][metric], color="black", linewidth=1)
        axes.set(xlabel=METRIC_NAMES[metric], xlim=(0, 1), ylim=(len(groups) - 0.5, -0.5))
        axes.set_yticks(range(len(groups)), groups)
        axes.set_axisbelow(True)
        axes.grid(axis="x", alpha=0.3)
    if len(scores) > 1:
        handles = axes.get_legend_handles_labels()
        figure.legend(
            *handles, loc="outside upper center", ncols=min(len(scores), 5), frameon=False
        )
    return figure
