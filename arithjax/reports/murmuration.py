"""The murmuration plot: the mean of a_p over a conductor family, by rank."""

from collections.abc import Mapping

import numpy as np
from matplotlib.figure import Figure

from arithjax.primes import first_primes
from arithjax.reports.charts import new_figure


def murmuration_figure(means: Mapping[str, np.ndarray], low: int, high: int) -> Figure:
    figure = new_figure(11, 4.5)
    axes = figure.subplots()
    for name, values in means.items():
        axes.scatter(first_primes(len(values)), values, s=6, linewidths=0, label=name)
    axes.axhline(0, color="black", linewidth=0.5)
    axes.set(xlabel="prime p", ylabel="mean $a_p$")
    axes.set_title(f"Isogeny classes of conductor {low:,} to {high:,}")
    figure.legend(loc="outside lower center", ncols=len(means), markerscale=2.5, frameon=False)
    return figure
