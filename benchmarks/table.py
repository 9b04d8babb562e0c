"""Markdown tables, printed a row at a time."""

import numpy as np


def row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def header(*names: str) -> None:
    print()
    row(*names)
    row(*["---"] * len(names))


def duration(seconds: float) -> str:
    return f"{seconds:.3g} s" if seconds >= 0.9995 else f"{1000 * seconds:.3g} ms"


def megabytes(size: float) -> str:
    return f"{size / 1e6:,.0f}"


def spread(values: np.ndarray) -> str:
    """The median, with the least and the greatest."""
    return f"{np.median(values):.3g} [{values.min():.3g}, {values.max():.3g}]"
