"""John Cremona's tables: every curve of conductor below 500,000, with its rank."""

from collections.abc import Sequence

from arithjax.curves.cremona import concatenate, cremona_curves
from arithjax.data.sources.equations import no_traces
from arithjax.data.table import Table


def curves(ranges: Sequence[Sequence[int]]) -> Table:
    found = concatenate([cremona_curves(low, high) for low, high in ranges])
    columns = {
        "ainvs": found.ainvs,
        "conductor": found.conductors,
        "rank": found.ranks,
        "has_cm": found.has_cm,
        "class_size": found.class_sizes,
    }
    groups = {
        "curve": found.labels,
        "isogeny_class": found.isogeny_classes,
        "twist_family": found.twist_families,
    }
    return Table(no_traces(len(found)), found.labels, columns, groups)
