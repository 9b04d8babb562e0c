"""How far to trust a model: its calibration, and its score against the conductor."""

import itertools
from collections.abc import Mapping, Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from arithjax.reports.charts import MARKERS, label_metric, literal, new_figure, with_ends
from arithjax.reports.page import Part, Picture, Section
from arithjax.reports.wording import SHARES, main_metric, spaced
from arithjax.runs.results import ConductorBin, Results
from arithjax.training.calibration import Calibration

_NEARLY_PERFECT = 0.99
_SHARE_LIMITS = (-0.03, 1.03)
# By a run's main metric: what its model claims, and what that is held against.
_CLAIMS = {
    "f1": ("probability of a curve", "share of curves"),
    "accuracy": ("probability of the answer", "share of right answers"),
    "mean_absolute_error": ("mean prediction", "mean true value"),
}


def reliability_sections(runs: Mapping[str, Results]) -> list[Section]:
    """For runs with the same kind of target. A single run is set beside its baselines."""
    if not (runs := {name: run for name, run in runs.items() if "calibration" in run}):
        return []
    first = next(iter(runs.values()))
    metric = main_metric(first["test"] or {})
    calibrations = {name: run["calibration"] for name, run in runs.items()}
    errors = "; ".join(f"{c['error']:.3g} for {name}" for name, c in calibrations.items())
    caption = (
        "Test examples in bins by the model's claim, with one standard error. A calibrated model "
        f"lies on the diagonal. The examples' mean distance from it is {errors}."
    )
    if metric == "f1":
        caption += " A positive_weight above 1 makes a model overstate the probability of a curve."
    figure = calibration_figure(calibrations, *_CLAIMS[metric])
    sections = [Section("Calibration", [Picture(f"calibration_{metric}", figure, caption)])]

    if len(runs) == 1:
        bins = first["by_conductor"]
        series = {spaced(method): (bins, method) for method in (bins[0]["scores"] if bins else ())}
    else:
        series = {
            k: (run["by_conductor"], "model") for k, run in runs.items() if run["by_conductor"]
        }
    part: Part = "The data gives no conductors, and no equations to compute them from."
    if series:
        caption = (
            "Test curves in bins of about equal size, each at its median conductor, with 95% "
            "intervals. Nothing here says how a model does beyond these conductors."
        )
        part = Picture(f"by_conductor_{metric}", _conductor_figure(series), caption)
    return [*sections, Section("The score against the conductor", [part])]


def residual_figure(true: Sequence[float], predicted: Sequence[float], name: str) -> Figure:
    figure = new_figure(11, 4.5)
    left, right = figure.subplots(1, 2)
    left.axline((true[0], true[0]), slope=1, color="0.75", linewidth=1)
    left.plot(true, predicted, ".", markersize=3)
    left.set(xlabel=f"true {literal(name)}", ylabel=f"predicted {literal(name)}")
    draw_residuals(right, true, predicted, name)
    return figure


def draw_residuals(
    axes: Axes, true: Sequence[float], predicted: Sequence[float], name: str
) -> None:
    axes.axhline(0, color="0.75", linewidth=1)
    axes.plot(true, np.subtract(predicted, true), ".", markersize=3)
    axes.set(xlabel=f"true {literal(name)}", ylabel="predicted − true")


def calibration_figure(calibrations: Mapping[str, Calibration], claim: str, outcome: str) -> Figure:
    figure = new_figure(11, 4.5)
    left, right = figure.subplots(1, 2)
    for name, calibration in calibrations.items():
        claimed, observed, errors, examples = np.array(
            [
                (b["claimed"], b["observed"], b["standard_error"], b["examples"])
                for b in calibration["bins"]
            ]
        ).T
        left.errorbar(claimed, observed, errors, fmt="o-", markersize=4, label=literal(name))
        right.plot(claimed, examples, "o")
    left.axline((claimed[0], claimed[0]), slope=1, color="0.75", linewidth=1, zorder=0)
    left.set(xlabel=claim, ylabel=outcome)
    right.set(xlabel=claim, ylabel="test examples in the bin", yscale="log")
    right.set(ylim=(0.7, 3 * right.get_ylim()[1]))
    if claim.startswith("probability"):
        left.set(xlim=_SHARE_LIMITS, ylim=_SHARE_LIMITS)
        right.set(xlim=_SHARE_LIMITS)
    if len(calibrations) > 1:
        left.legend(frameon=False)
    return figure


def _conductor_figure(series: Mapping[str, tuple[list[ConductorBin], str]]) -> Figure:
    scores = {name: [b["scores"][method] for b in bins] for name, (bins, method) in series.items()}
    metric = main_metric(next(iter(scores.values()))[0])
    best = max(np.mean([score[metric] for score in line]) for line in scores.values())
    as_shortfall = metric in SHARES and bool(best > _NEARLY_PERFECT)
    figure = new_figure(11, 4.5)
    axes = figure.subplots()
    if as_shortfall:  # Linear up to about one error in a bin, and logarithmic above.
        largest_bin = max(b["curves"] for bins, _ in series.values() for b in bins)
        axes.set_yscale("symlog", linthresh=10 ** np.floor(-np.log10(largest_bin)), linscale=0.5)
    for marker, (name, (bins, _)) in zip(itertools.cycle(MARKERS), series.items(), strict=False):
        medians = [b["median"] for b in bins]
        values, lows, highs = with_ends(scores[name], metric, as_shortfall)
        (line,) = axes.plot(
            medians, values, f"{marker}-", fillstyle="none", label=literal(name), clip_on=False
        )
        axes.vlines(medians, lows, highs, color=line.get_color())
    axes.set(xlabel="conductor", xscale="log")
    label_metric(axes, "y", metric, as_shortfall)
    axes.grid(alpha=0.3)
    figure.legend(loc="outside right upper", frameon=False)
    return figure
