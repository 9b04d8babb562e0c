"""The murmuration plot: the mean of a_p against p or p/N, for each group of curves."""

from collections.abc import Mapping

import numpy as np
from matplotlib.figure import Figure

from arithjax.lfunctions.murmurations import Means
from arithjax.reports.charts import literal, new_figure

# A group sets the vertical range only if its noise is within this factor of the largest group's.
_NOISE_RATIO = 5


def murmuration_figure(
    groups: Mapping[str, Means], title: str, x_label: str, weight: int = 2
) -> Figure:
    figure = new_figure(11, 5)
    axes, extents = figure.subplots(), [0.0]
    largest = max(means.size for means in groups.values())
    for name, means in groups.items():
        is_small = means.size == 1 < largest or means.size * _NOISE_RATIO**2 < largest
        label = f"{literal(name)} ({means.size:,}{', faint and cut off' if is_small else ''})"
        style = {"alpha": 0.3, "linewidth": 0.6, "zorder": 1} if is_small else {"linewidth": 1.2}
        (line,) = axes.plot(means.x, means.mean, ".-", markersize=3, label=label, **style)  # type: ignore[arg-type]
        if not is_small:
            margin = 2 * np.nan_to_num(means.standard_error)
            low, high = means.mean - margin, means.mean + margin
            axes.fill_between(means.x, low, high, color=line.get_color(), alpha=0.2, linewidth=0)
            extents += [*low, *high]
    axes.axhline(0, color="black", linewidth=0.5)
    room = 0.05 * np.ptp(extents) or 1
    y_label = "mean $a_p$" if weight == 2 else f"mean $a_p/p^{{{weight / 2 - 1:g}}}$"
    axes.set(xlabel=x_label, ylabel=y_label, ylim=(min(extents) - room, max(extents) + room))
    axes.set_title(f"{literal(title)}. Bands are two standard errors.")
    figure.legend(loc="outside lower center", ncols=min(len(groups), 4), frameon=False)
    return figure
