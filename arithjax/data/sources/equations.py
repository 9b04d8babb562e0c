"""The table of a source that knows only its curves' equations."""

from typing import Any

import numpy as np

from arithjax.curves.weierstrass import as_models
from arithjax.data.table import Table
from arithjax.readers.cells import as_text


def table_of(ainvs: Any, **columns: Any) -> Table:
    """Each curve is named by its coefficients. The loader finds its traces and its relatives."""
    models = as_models(ainvs)
    names = np.array([as_text(model) for model in models.tolist()], object)
    known = {name: np.asarray(values) for name, values in columns.items()}
    return Table(no_traces(len(models)), names, {"ainvs": models} | known)


def no_traces(count: int) -> np.ndarray:
    return np.empty((count, 0), np.int16)
