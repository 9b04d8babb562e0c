"""The second paper's tables with our columns beside its own, and the figures behind them."""

import math
from collections.abc import Callable, Mapping

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from arithjax.reports import wording
from arithjax.reports.charts import new_figure
from arithjax.reports.page import Page, Part, Picture, Section, Table
from arithjax.reports.wording import Results

_TITLES = {
    "T1": "Table 1: powers of η",
    "T2": "Table 2: E₂ times powers of η",
    "T3": "Table 3: powers of one theta function",
    "T4": "Table 4: the same, divided by η",
    "T5": "Table 5: products of theta functions",
    "T6": "Table 6: products with powers of either sign",
    "CHL": "CHL counting functions",
}
_FORMULA = "Where the row has the first two coefficients, their ratio gives the weight exactly."
_REMARKS = {
    "T1": _FORMULA,
    "T2": f"The label is the paper's w, and the true weight is w + 2. {_FORMULA}",
    "T6": "These are not the paper's own data. Its ranges give about 220,000 forms for each sign, "
    "of which it used a subset that it does not name. Ours is a seeded sample of the powers.",
    "CHL": f"The errors to compare with are from the authors' later revision. {_FORMULA}",
}
_BASELINES = ("least_squares", "nearest_neighbour", "exact_formula")
_HELD_OUT = {"larger_weights": "the largest tenth of |weight|", "powers": "whole powers"}
_PAPER_ROWS = 48


def weights_page(results: Results) -> Page:
    rows, config = results["rows"] | results["chl"], results["config"]
    sections = [_overview(results)] if results["rows"] else []
    for table, title in _TITLES.items():
        if chosen := {name: row for name, row in rows.items() if name.startswith(f"{table}.")}:
            sections.append(Section(title, _table_parts(table, chosen, config)))
    if extrapolated := {name: row for name, row in rows.items() if "extrapolation" in row}:
        sections.append(_extrapolation(extrapolated))
    notices = []
    if len(results["rows"]) < _PAPER_ROWS:
        notices.append(f"This is a reduced run: {len(results['rows'])} of the {_PAPER_ROWS} rows.")
    if config["split"] == "random":
        notices.append(
            "This is the paper's random split. In Tables 5 and 6 it puts forms with equal |c| on "
            "both sides. The default config keeps those together."
        )
    model = "the paper's networks" if config["model"] == "paper" else "our model"
    title = f"Weights from Fourier coefficients, by {model}"
    return Page(title, notices, [*sections, wording.provenance_section(results)])


def _overview(results: Results) -> Section:
    rows = results["rows"].values()
    rounded, unrounded = (
        sum(
            row[f"{kind}error_percent_paper_split"] <= row["paper_error_percent"] / 2
            for row in rows
        )
        for kind in ("", "unrounded_")
    )
    text = (
        "Errors are the mean relative error on the test split, in percent, without forms of weight "
        f"0. On the paper's split, {rounded} of {len(rows)} rows have at most half its error."
    )
    if results["config"]["round_to_half"]:
        text += (
            " The model rounds to the nearest half-integer where all its training weights are "
            f"half-integers. Without rounding, {unrounded} rows do."
        )
    return Section("Overview", [text + " This is one seed, and some test splits have 18 forms."])


def _table_parts(table: str, rows: Mapping[str, Results], config: Results) -> list[Part]:
    columns = {"paper_error_percent": "paper", "error_percent": "ours"}
    if config["round_to_half"]:
        columns["unrounded_error_percent"] = "unrounded"
    if config["split"] != "random":
        columns["error_percent_paper_split"] = "ours, paper's split"
    if config["model"] == "paper":
        columns |= {"training_loss": "training loss", "validation_loss": "validation loss"}
    header = ["row", "forms", "size", *columns.values(), *(b.replace("_", " ") for b in _BASELINES)]
    cells = [
        [name, row["description"], _size(row)]
        + [_number(row[key]) for key in columns]
        + [_number(row["baselines"].get(baseline)) for baseline in _BASELINES]
        for name, row in rows.items()
    ]
    inputs = "the network's input" if config["model"] == "paper" else "the envelope of log |c|"
    return [
        Table(header, cells),
        *([_REMARKS[table]] if table in _REMARKS else []),
        Picture(f"{table}_predicted", _panels(rows, _scatter), "Output against true weight."),
        Picture(
            f"{table}_saliency",
            _panels(rows, _saliency),
            f"Saliency by coefficient: the test forms' mean of |∂weight/∂x|, for x {inputs}.",
        ),
    ]


def _extrapolation(rows: Mapping[str, Results]) -> Section:
    fits = {
        f"{name}, {held_out}": fit
        for name, row in rows.items()
        for held_out, fit in [
            ("random forms", row),
            *((_HELD_OUT[split], fit) for split, fit in row["extrapolation"].items()),
        ]
    }
    keys = ("error_percent", "unrounded_error_percent")
    cells = [
        [
            name,
            *(_number(fit[k]) for k in keys),
            *(_number(fit["baselines"].get(b)) for b in _BASELINES),
        ]
        for name, fit in fits.items()
    ]
    header = ["held out", "ours", "unrounded", *(name.replace("_", " ") for name in _BASELINES)]
    larger = {name: row["extrapolation"]["larger_weights"] for name, row in rows.items()}
    return Section(
        "Extrapolation",
        [
            "Each line is a model of its own, which never saw what is held out.",
            Table(header, cells),
            Picture(
                "extrapolation", _panels(larger, _scatter), "Weights beyond the training range."
            ),
        ],
    )


def _size(row: Results) -> str:
    size, printed = row["size"], row["paper_size"]
    return f"{size:,}" if size == printed else f"{size:,} (paper: {printed:,})"


def _number(value: float | None) -> str:
    return "–" if value is None else f"{value:.3g}"


def _panels(rows: Mapping[str, Results], draw: Callable[[Axes, Results], None]) -> Figure:
    columns = min(len(rows), 4)
    lines = math.ceil(len(rows) / columns)
    figure = new_figure(2.8 * columns, 2.3 * lines)
    for index, (name, row) in enumerate(rows.items(), 1):
        axes = figure.add_subplot(lines, columns, index)
        axes.set_title(name, fontsize=10)
        draw(axes, row)
    return figure


def _scatter(axes: Axes, row: Results) -> None:
    labels = row["test_labels"]
    axes.plot(*[[min(labels), max(labels)]] * 2, color="0.75", linewidth=1)
    axes.plot(labels, row["test_outputs"], ".", markersize=3)
    axes.set(xlabel="true", ylabel="predicted")


def _saliency(axes: Axes, row: Results) -> None:
    axes.stairs(row["saliency"], np.arange(len(row["saliency"]) + 1) + 0.5, fill=True)
    axes.set(xlabel="coefficient")
