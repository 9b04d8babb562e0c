"""The second paper's tables with our columns beside its own, and the figures behind them."""

import math
from collections.abc import Callable, Mapping

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from arithjax.reports import wording
from arithjax.reports.charts import new_figure
from arithjax.reports.page import Page, Part, Picture, Section, Table
from arithjax.reports.reliability import draw_residuals
from arithjax.runs.results import Fit, FormRow, Results
from arithjax.runs.settings import Settings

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
_BASELINES = ("constant", "least_squares", "boosted_trees", "nearest_neighbour", "exact_formula")
_HELD_OUT = {"larger_weights": "the largest tenth of |weight|", "powers": "whole powers"}
_RESIDUALS = (
    "Each test form's error before any rounding, against its weight. A calibrated model's errors "
    "centre on 0 at every weight."
)
_PAPER_ROWS = 48


def weights_page(settings: Settings, results: Results) -> Page:
    rows = results["rows"] | results["chl"]
    sections = [_overview(settings, results)] if results["rows"] else []
    for table, title in _TITLES.items():
        if chosen := {name: row for name, row in rows.items() if name.startswith(f"{table}.")}:
            sections.append(Section(title, _table_parts(table, chosen, settings)))
    if extrapolated := {name: row for name, row in rows.items() if "extrapolation" in row}:
        sections.append(_extrapolation(extrapolated))
    notices = []
    if len(results["rows"]) < _PAPER_ROWS:
        notices.append(f"This is a reduced run: {len(results['rows'])} of the {_PAPER_ROWS} rows.")
    if settings.split == "random":
        notices.append(
            "This is the paper's random split. In Tables 5 and 6 it puts forms with equal |c| on "
            "both sides. The default config keeps those together."
        )
    title = f"Weights from Fourier coefficients, by {wording.model_name(settings)}"
    return Page(title, notices, [*sections, wording.provenance_section(results)])


def _overview(settings: Settings, results: Results) -> Section:
    rows = results["rows"].values()

    def halved(error: Callable[[FormRow], float]) -> int:
        return sum(error(row) <= row["paper_error_percent"] / 2 for row in rows)

    worse = sum(r["unrounded_error_percent_paper_split"] > r["paper_error_percent"] for r in rows)
    text = (
        "Errors are the mean relative error on the test split, in percent, without forms of weight "
        "0. On the paper's split, the unrounded error is at most half the paper's on "
        f"{halved(lambda row: row['unrounded_error_percent_paper_split'])} of {len(rows)} rows, "
        f"and above the paper's on {worse}."
    )
    if settings.split != "random":
        text += (
            " With forms of equal |c| kept together, it is at most half on "
            f"{halved(lambda row: row['unrounded_error_percent'])}."
        )
    if settings.round_to_half:
        text += (
            " The model then rounds to a half-integer where all its training weights are such, "
            "which the paper does not. That gives the score below, and at most half the paper's "
            f"error on {halved(lambda row: row['error_percent'])}."
        )
    if not all(row["is_papers_data"] for row in rows):
        text += " The counts include Table 6, whose data is not the paper's."
    table = wording.score_table("", {"the mean over the rows": wording.held_out_score(results)})
    return Section(
        "Overview", [f"{text} Some test splits have 18 forms.", table, wording.INTERVALS]
    )


def errors_by_row(runs: Mapping[str, Results]) -> list[Part]:
    """Several runs side by side."""
    fits = {name: run["rows"] | run["chl"] for name, run in runs.items()}
    names = dict.fromkeys(row for rows in fits.values() for row in rows)
    cells = [[row, *(_error(f[row]) if row in f else "–" for f in fits.values())] for row in names]
    return [Table(["error (%)", *fits], cells)]


def _table_parts(table: str, rows: Mapping[str, FormRow], settings: Settings) -> list[Part]:
    columns: dict[str, Callable[[FormRow], str]] = {}
    if settings.round_to_half:
        columns["ours, unrounded"] = lambda row: _number(row["unrounded_error_percent"])
    columns["ours, rounded" if settings.round_to_half else "ours"] = _error
    if settings.split != "random":
        columns["unrounded, paper's split"] = lambda row: _number(
            row["unrounded_error_percent_paper_split"]
        )
    if settings.model == "paper":
        columns["training loss"] = lambda row: _number(row["training_loss"])
        columns["validation loss"] = lambda row: _number(row["validation_loss"])
    header = ["row", "forms", "size", "paper", *columns, *map(wording.spaced, _BASELINES)]
    cells = [
        [name, row["description"], _size(row), _number(row["paper_error_percent"])]
        + [cell(row) for cell in columns.values()]
        + [_number(row["baselines"].get(baseline)) for baseline in _BASELINES]
        for name, row in rows.items()
    ]
    inputs = "the network's input" if settings.model == "paper" else "the envelope of log |c|"
    return [
        Table(header, cells),
        *([_REMARKS[table]] if table in _REMARKS else []),
        Picture(f"{table}_predicted", _panels(rows, _residuals), _RESIDUALS),
        Picture(
            f"{table}_saliency",
            _panels(rows, _saliency),
            f"Saliency by coefficient: the test forms' mean of |∂weight/∂x|, for x {inputs}.",
        ),
    ]


def _extrapolation(rows: Mapping[str, FormRow]) -> Section:
    fits = {
        f"{name}, {held_out}": fit
        for name, row in rows.items()
        for held_out, fit in [
            ("random forms", row),
            *((_HELD_OUT[split], fit) for split, fit in row["extrapolation"].items()),
        ]
    }
    cells = [
        [
            name,
            _number(fit["unrounded_error_percent"]),
            _number(fit["error_percent"]),
            *(_number(fit["baselines"].get(b)) for b in _BASELINES),
        ]
        for name, fit in fits.items()
    ]
    header = ["held out", "ours, unrounded", "as answered", *map(wording.spaced, _BASELINES)]
    larger = {name: row["extrapolation"]["larger_weights"] for name, row in rows.items()}
    return Section(
        "Extrapolation",
        [
            "Each line is a model of its own, which never saw what is held out.",
            Table(header, cells),
            Picture(
                "extrapolation", _panels(larger, _residuals), "Weights beyond the training range."
            ),
        ],
    )


def _error(fit: Fit) -> str:
    ends = fit.get("error_percent_interval")
    return _number(fit["error_percent"]) + (" [{:.3g}, {:.3g}]".format(*ends) if ends else "")


def _size(row: FormRow) -> str:
    size, printed = row["size"], row["paper_size"]
    return f"{size:,}" if size == printed else f"{size:,} (paper: {printed:,})"


def _number(value: float | None) -> str:
    return "–" if value is None else f"{value:.3g}"


def _panels(rows: Mapping[str, Fit], draw: Callable[[Axes, Fit], None]) -> Figure:
    columns = min(len(rows), 3)
    lines = math.ceil(len(rows) / columns)
    figure = new_figure(11, 4.2 if lines == 1 else 3.1 * lines)
    for index, (name, row) in enumerate(rows.items(), 1):
        axes = figure.add_subplot(lines, columns, index)
        axes.set_title(name, fontsize=10)
        draw(axes, row)
    return figure


def _residuals(axes: Axes, fit: Fit) -> None:
    draw_residuals(axes, fit["test_labels"], fit["test_outputs"], "weight")


def _saliency(axes: Axes, fit: Fit) -> None:
    axes.stairs(fit["saliency"], np.arange(len(fit["saliency"]) + 1) + 0.5, fill=True)
    axes.set(xlabel="position of the coefficient", ylabel="mean |∂ weight / ∂ x|")
