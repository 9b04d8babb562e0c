"""Learning curves, confusion matrices and scores with their intervals."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from arithjax.reports.wording import METRIC_NAMES, SHARES
from arithjax.runs.results import History
from arithjax.training.scores import Metric, Score

_MOST_WRITTEN_CLASSES = 12
_NEARLY_PERFECT = 0.95
MARKERS = "osD^vP*X"


def new_figure(width: float, height: float) -> Figure:
    return Figure((width, height), dpi=110, layout="constrained")


def literal(text: object) -> str:
    """A user's text as a label. Matplotlib would read what stands between dollar signs as TeX."""
    return str(text).replace("$", r"\$")


def learning_curves(histories: Mapping[str, History], metric: Metric) -> Figure:
    """The metric and the loss by epoch: a colour for each run, dashed on the training batches."""
    tracked = next(iter(histories.values()))[0]["train"]
    quantities: list[Metric] = [metric, "loss"] if metric in tracked else ["loss"]
    figure = new_figure(11, 4.2)
    panels = figure.subplots(1, len(quantities), squeeze=False)[0]
    for axes, quantity in zip(panels, quantities, strict=True):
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
                    label=literal(f"{name}, {split}" if name else split),
                )
        axes.set(xlabel="epoch", ylabel=METRIC_NAMES[quantity])
        axes.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
        axes.grid(alpha=0.3)
    figure.legend(*axes.get_legend_handles_labels(), loc="outside right upper", frameon=False)
    return figure


def confusion_matrices(matrices: Mapping[str, Any], classes: Sequence[object]) -> Figure:
    """Counts, shaded by their share of the true class."""
    side, names = min(3.2 + 0.6 * len(classes), 12), [literal(name)[:30] for name in classes]
    figure = new_figure(max(0.4 + side * len(matrices), 7), side)
    panels = figure.subplots(1, len(matrices), squeeze=False)[0]
    for axes, (title, matrix) in zip(panels, matrices.items(), strict=True):
        counts = np.array(matrix)
        shares = counts / np.maximum(counts.sum(1, keepdims=True), 1)
        axes.imshow(shares, cmap="Blues", vmin=0, vmax=1)
        if len(classes) <= _MOST_WRITTEN_CLASSES:
            for (row, column), share in np.ndenumerate(shares):
                text = f"{counts[row, column]:,}\n{share:.1%}"
                colour = "white" if share > 0.55 else "black"
                axes.text(column, row, text, ha="center", va="center", color=colour)
        axes.set_xticks(range(len(names)), names, rotation=90 if max(map(len, names)) > 8 else 0)
        axes.set_yticks(range(len(names)), names)
        axes.set(xlabel="predicted", ylabel="true")
        axes.set_title(title, fontsize=10)
    return figure


def score_points(scores: Mapping[str, Mapping[str, Score]], metrics: Sequence[Metric]) -> Figure:
    """``scores[series][group]`` as points with their intervals, and a panel for each metric."""
    groups = list(dict.fromkeys(group for series in scores.values() for group in series))
    figure = new_figure(11, 1.8 + 0.16 * len(groups) * (len(scores) + 1))
    panels = figure.subplots(1, len(metrics), sharey=True, squeeze=False)[0]
    for axes, metric in zip(panels, metrics, strict=True):
        shown = {
            name: {group: score for group, score in series.items() if metric in score}
            for name, series in scores.items()
        }
        every = [score[metric] for series in shown.values() for score in series.values()]
        as_shortfall = metric in SHARES and min(every) > _NEARLY_PERFECT
        for index, (name, series) in enumerate(shown.items()):
            shift = (index - (len(scores) - 1) / 2) / (len(scores) + 1)
            places = [groups.index(group) + shift for group in series]
            values, lows, highs = with_ends(list(series.values()), metric, as_shortfall)
            marker = MARKERS[index % len(MARKERS)]
            axes.plot(values, places, marker, color=f"C{index}", label=literal(name), clip_on=False)
            axes.hlines(places, lows, highs, color=f"C{index}")
        label_metric(axes, "x", metric, as_shortfall)
        axes.set_yticks(range(len(groups)), map(literal, groups))
        axes.set(ylim=(len(groups) - 0.5, -0.5))
        axes.ticklabel_format(axis="x", scilimits=(-3, 4), useMathText=True)
        axes.grid(axis="x", alpha=0.3)
    if len(scores) > 1:
        handles = axes.get_legend_handles_labels()
        figure.legend(
            *handles, loc="outside upper center", ncols=min(len(scores), 4), frameon=False
        )
    return figure


def with_ends(scores: Sequence[Score], metric: Metric, as_shortfall: bool) -> np.ndarray:
    """The values and the two ends of their intervals, as (3, scores), or else 1 less each."""
    ends = [score.get("intervals", {}).get(metric, [score[metric]] * 2) for score in scores]
    values = np.column_stack([[score[metric] for score in scores], np.reshape(ends, (-1, 2))]).T
    return 1 - values if as_shortfall else values


def label_metric(axes: Axes, axis: str, metric: Metric, as_shortfall: bool) -> None:
    if as_shortfall:
        axes.set(**{f"{axis}label": f"1 − {METRIC_NAMES[metric]}"})
        axes.set(**{f"{axis}lim": (0, None)})
    else:
        axes.set(**{f"{axis}label": METRIC_NAMES[metric]})
