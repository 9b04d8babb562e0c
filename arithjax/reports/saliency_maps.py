"""Saliency as Figure 5 draws it, on axes labelled by prime and by character."""

from collections.abc import Mapping

import numpy as np
from matplotlib.figure import Figure, SubFigure

from arithjax.lfunctions.characters import primitive_characters
from arithjax.primes import first_primes
from arithjax.reports.charts import literal, new_figure

MARGINALS = (
    "Blue is the mean over the primes for each character, with dots at the real characters. Red is "
    "the mean over the characters for each prime."
)
_TICKS = 9


def channel_maps(saliency: np.ndarray) -> dict[str, np.ndarray]:
    """The panels of one row of Figure 5, from (primes, characters, 2)."""
    return {
        "R (real part)": saliency[..., 0],
        "B (imaginary part)": saliency[..., 1],
        "mean of R and B": saliency.mean(-1),
    }


def saliency_figure(maps: Mapping[str, np.ndarray]) -> Figure:
    """Heat maps (primes, characters) with their marginals, or lines for maps (primes,)."""
    if all(values.ndim == 1 for values in maps.values()):
        return _lines(maps)
    columns = min(len(maps), 3)
    rows = -(-len(maps) // columns)
    figure = new_figure(max(4.7 * columns, 7), 5.4 * rows)
    panels = figure.subfigures(rows, columns, squeeze=False).ravel()
    for panel, (title, values) in zip(panels, maps.items(), strict=False):
        panel.suptitle(literal(title))
        _heat_map(panel, values)
    return figure


def _heat_map(panel: SubFigure, values: np.ndarray) -> None:
    primes, characters = first_primes(len(values)), primitive_characters(values.shape[1])
    axes = panel.subplot_mosaic("T.;MR", width_ratios=(5, 1), height_ratios=(1, 5))
    main, top, right = axes["M"], axes["T"], axes["R"]
    image = main.imshow(values, cmap="inferno", vmin=0, aspect="auto", interpolation="nearest")
    rows, columns = (
        np.unique(np.linspace(0, n - 1, _TICKS).round().astype(int)) for n in values.shape
    )
    main.set_yticks(rows, [str(p) for p in primes[rows]])
    main.set_xticks(columns, [characters[i].label for i in columns], rotation=90)
    main.set(xlabel="character χ (Conrey label)", ylabel="prime p")

    by_character, real = values.mean(0), [i for i, c in enumerate(characters) if c.is_real]
    top.plot(by_character, color="tab:blue", linewidth=1)
    top.plot(real, by_character[real], "o", color="black", markersize=2.5)
    top.set(xlim=main.get_xlim(), xticks=[])
    right.plot(values.mean(1), np.arange(len(values)), color="tab:red", linewidth=1)
    right.set(ylim=main.get_ylim(), yticks=[])
    top.tick_params(labelsize=7)
    right.tick_params(labelsize=7, labelrotation=60)
    bar = panel.colorbar(
        image, ax=main, location="bottom", aspect=35, pad=0.02, label="mean |∂ output / ∂ input|"
    )
    bar.ax.locator_params(nbins=4)


def _lines(maps: Mapping[str, np.ndarray]) -> Figure:
    figure = new_figure(11, 3.8)
    axes = figure.subplots()
    for name, values in maps.items():
        axes.plot(
            first_primes(len(values)), values, ".-", linewidth=1, markersize=3, label=literal(name)
        )
    axes.set(xlabel="prime p", ylabel="mean |∂ output / ∂ input|", ylim=(0, None))
    axes.grid(alpha=0.3)
    axes.legend(frameon=False)
    return figure
