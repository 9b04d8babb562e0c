"""The page of the learned model of the rank: accuracy and calibration against the conductor."""

import itertools
from collections.abc import Mapping

from matplotlib.figure import Figure

from arithjax.reports.charts import MARKERS, learning_curves, new_figure
from arithjax.reports.page import Page, Part, Picture, Section, Table
from arithjax.reports.reliability import calibration_figure
from arithjax.reports.wording import INTERVALS, provenance_section, spaced, with_interval
from arithjax.runs.rank_results import LabelCounts, RankScore, RankScores, RankTest
from arithjax.runs.results import Results
from arithjax.runs.settings import Settings

_FULL_SIZE = {"num_rounds": 8, "data_fraction": 1, "max_conductor": 10**31, "num_primes": 9592}
_TITLES = {
    "many_families": "Held-out twist families",
    "random_curves": "The random curves among them, of conductor 10⁹ to 10¹⁴",
    "other_families": "Families that no model was trained on",
}
_TERMS = (
    "An answer is sure if its probability is at least 0.99, and a rank is high from 5. Both "
    "baselines are given the conductor. With the root number they rule out every second rank."
)


def rank_page(settings: Settings, results: Results) -> Page:
    smaller = [name for name, full in _FULL_SIZE.items() if getattr(settings, name) < full]
    notices = [f"This is a reduced run, with less in {', '.join(smaller)}."] if smaller else []
    history = learning_curves({"": results["history"]}, "accuracy")
    sections = [
        Section("How to read this page", [_TERMS, INTERVALS]),
        *(_test_section(name, test) for name, test in results["rank_tests"].items()),
        _labels_section(results["rank_labels"]),
        Section("Training", [Picture("training", history, "Some views hide part of a curve.")]),
        provenance_section(results),
    ]
    return Page("The rank of any curve", notices, sections)


def _test_section(name: str, test: RankTest) -> Section:
    parts: list[Part] = [_table("who answers", test["overall"])]
    ours = next(iter(test["overall"]))
    if len(test["by_decade"]) > 1:
        caption = (
            "Each point is one decade of conductors. A calibrated model's accuracy equals the mean "
            "probability of its answers. The table is of the first model."
        )
        decades = {f"10^{d}": scores[ours] for d, scores in test["by_decade"].items()}
        parts.append(Picture(f"{name}_by_conductor", _by_conductor(test["by_decade"]), caption))
        parts.append(_table("conductor from", decades))
    if test["by_family"]:
        parts.append(_table("family", {k: scores[ours] for k, scores in test["by_family"].items()}))
    learned = {spaced(k): c for k, c in test["calibration"].items() if k.startswith("learned")}
    figure = calibration_figure(learned, "probability of the answer", "share of right answers")
    parts.append(Picture(f"{name}_calibration", figure, "A calibrated model lies on the diagonal."))
    if name in _TITLES:
        return Section(_TITLES[name], parts)
    primes = int(name.split("_")[-2])
    title = f"Prime conductors of 10⁸ to 3·10⁸, from {primes:,} traces, after training below 10⁸"
    return Section(title, parts)


def _table(first_column: str, scores: Mapping[str, RankScore]) -> Table:
    header = [first_column, "curves", "accuracy", "MCC", "mean probability", "sure and wrong"]
    rows = [
        [
            spaced(name),
            f"{found['score']['curves']:,}",
            with_interval(found["score"], "accuracy"),
            with_interval(found["score"], "mcc"),
            f"{found['mean_probability']:.4f}",
            f"{found['sure_and_wrong']:,} of {found['sure']:,}",
            f"{found['high_rank_surely_low']:,} of {found['high_rank']:,}",
        ]
        for name, found in scores.items()
    ]
    return Table([*header, "high, but surely low"], rows)


def _by_conductor(decades: Mapping[str, RankScores]) -> Figure:
    figure = new_figure(11, 7)
    accuracy, excess = figure.subplots(2, sharex=True, height_ratios=(3, 2))
    conductors = [10 ** (int(decade) + 0.5) for decade in decades]
    for marker, name in zip(itertools.cycle(MARKERS), next(iter(decades.values())), strict=False):
        line = [scores[name] for scores in decades.values()]
        right = [found["score"]["accuracy"] for found in line]
        claimed = [found["mean_probability"] for found in line]
        style = f"{marker}{'-' if name.startswith('learned') else ':'}"
        accuracy.plot(conductors, right, style, fillstyle="none", label=spaced(name))
        gaps = [claim - share for claim, share in zip(claimed, right, strict=True)]
        excess.plot(conductors, gaps, style, fillstyle="none")
    accuracy.set(ylabel="accuracy")
    excess.set(xlabel="conductor", xscale="log", ylabel="mean probability − accuracy")
    for axes in (accuracy, excess):
        axes.grid(alpha=0.3)
    figure.legend(loc="outside right upper", frameon=False)
    return figure


def _labels_section(labels: Mapping[str, LabelCounts]) -> Section:
    sums = list(next(iter(labels.values()))["mean_sums"])
    header = ["conductor from", "curves of rank 0, 1, …", "of them, settled after descent failed"]
    header += ["unsettled, even", "unsettled, odd", *(f"mean sum, {name}" for name in sums)]
    rows = [
        [
            f"10^{decade}",
            ", ".join(map(str, counts["ranks"])),
            ", ".join(map(str, counts["ranks_where_descent_failed"])),
            counts["unsettled_even"],
            counts["unsettled_odd"],
            *("–" if mean is None else f"{mean:.2f}" for mean in counts["mean_sums"].values()),
        ]
        for decade, counts in labels.items()
    ]
    text = (
        "Unsettled curves are left out of the tests. In training they get a rank at random from "
        "those that their bounds allow. Their mean smoothed Mestre–Nagao sum, beside those of "
        "ranks 0 and 2, suggests how many of them have rank 2."
    )
    return Section("The labels", [text, Table(header, rows)])
