"""``murmuration``."""

import argparse
import csv
import io
import logging
from collections.abc import Iterator, Mapping

import numpy as np

from arithjax.commands.csv_output import as_text
from arithjax.curves.traces import traces_in_batches
from arithjax.data import columns
from arithjax.data.curves import list_curves
from arithjax.data.sources import source_of
from arithjax.data.table import Table
from arithjax.errors import InputError, check_count
from arithjax.lfunctions.murmurations import Means, binned_means
from arithjax.primes import first_primes
from arithjax.readers.text import naming
from arithjax.storage import replacing

logger = logging.getLogger("arithjax")

_FORMATS = ("png", "pdf", "svg", "csv")
_USUAL_PRIMES, _MOST_PRIMES, _MOST_GROUPS = 1000, 100_000, 20
_VALUES_PER_BATCH = 2**22


def murmuration(args: argparse.Namespace) -> None:
    if (suffix := args.output.suffix.lower().removeprefix(".")) not in _FORMATS:
        raise InputError(f"--output must name a .png, .pdf, .svg or .csv file, not {args.output}.")
    if args.num_primes is not None:
        check_count("--num-primes", args.num_primes, 1, _MOST_PRIMES)
    check_count("--bins", args.bins, 1, _MOST_PRIMES)
    curves, column = _family(args)
    num_primes = _num_primes(args, curves)
    primes = first_primes(num_primes)
    typical = np.median(curves["conductor"]) if args.against == "p/N" else 1
    edges = np.linspace(0, primes[-1] / typical, args.bins + 1)
    if (weight := curves.kind.weight) != 2:
        logger.info("The weight k is %d, and the means are of a_p/p^(k/2 − 1).", weight)
    groups = {
        name: binned_means(_batches(group, primes, args.against, args.bins), edges)
        for name, group in _groups(curves, column, args.data).items()
    }
    with replacing(args.output) as file:
        if suffix == "csv":
            file.write(_as_csv(groups, args.against).encode())
            return
        from arithjax.reports.murmuration import murmuration_figure  # Loads Matplotlib.

        span = ", conductors {:,} to {:,}".format(*args.conductors) if args.conductors else ""
        x_label = "prime p" if args.against == "p" else "p/N, for conductor N"
        rows = "Isogeny classes" if weight == 2 else f"Forms of weight {weight}"
        figure = murmuration_figure(groups, f"{rows} of {args.data}{span}", x_label, weight)
        figure.savefig(file, format=suffix)


def _family(args: argparse.Namespace) -> tuple[Table, str]:
    """The chosen curves, and the column to group them by."""
    source, ranks, ranges = source_of(args.data), args.ranks, []
    if source and source.reach:
        args.conductors = args.conductors or [1, source.usual_reach]
        ranges = [args.conductors]
    if args.data == "cremona" and not args.group_by:
        ranks = ranks or (0, 1)  # Section 3.1's family.
    wanted = [args.group_by] if args.group_by else []
    wanted += ["rank"] if ranks else []
    wanted += ["conductor"] if args.conductors or args.against == "p/N" else []
    if source and args.columns:
        raise InputError(f"--columns is for a file, and {args.data} is a source.")
    data = f"{args.data}:columns={args.columns}" if args.columns else args.data
    curves = list_curves(data, ranges, wanted)
    has_signs = curves.has("ainvs") or (curves.kind.weight != 2 and curves.has("root_number"))
    usual = "rank" if curves.has("rank") else "root_number" if has_signs else ""
    column = args.group_by or usual
    with naming(args.data):
        curves = columns.with_columns(curves, [*wanted, column] if column else wanted)
        if "conductor" in wanted and (
            curves["conductor"].dtype == object or curves["conductor"].min() < 1
        ):
            raise InputError("whose conductors must all be positive numbers.")
    if ranks:
        curves = curves.where(np.isin(curves["rank"], ranks))
    if args.conductors:
        low, high = args.conductors
        curves = curves.where((low <= curves["conductor"]) & (curves["conductor"] <= high))
    if not len(curves):
        raise InputError("No curve has those conductors and ranks. Widen --conductors or --ranks.")
    return curves, column


def _num_primes(args: argparse.Namespace, curves: Table) -> int:
    if curves.has("ainvs"):
        return args.num_primes or _USUAL_PRIMES
    if (args.num_primes or 0) > (given := curves.rows.shape[1]):
        raise InputError(f"{args.data} has {given} traces a row. Lower --num-primes.")
    return args.num_primes or given


def _groups(curves: Table, column: str, data: str) -> dict[str, Table]:
    """Each has one curve of an isogeny class, since the others would repeat its traces."""
    groups = {"all": curves}
    if column:
        if len(values := np.unique(curves[column])) > _MOST_GROUPS:
            raise InputError(
                f"In {data}, {column} has {len(values):,} values, and a plot takes {_MOST_GROUPS}. "
                "Give --group-by a coarser column."
            )
        groups = {f"{column} {value}": curves.where(curves[column] == value) for value in values}
    return {name: group.one_for_each("isogeny_class") for name, group in groups.items()}


def _batches(
    curves: Table, primes: np.ndarray, against: str, bins: int
) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """Traces, with the place of each on the horizontal axis."""
    batches = iter([(slice(None), curves.kind.rescale(curves.rows[:, : len(primes)]))])
    if curves.has("ainvs"):
        batches = traces_in_batches(curves["ainvs"], len(primes))
    size = max(_VALUES_PER_BATCH // max(len(primes), bins), 1)
    for rows, traces in batches:
        for part in (slice(start, start + size) for start in range(0, len(traces), size)):
            scales = curves["conductor"][rows][part, None] if against == "p/N" else 1
            yield traces[part], primes[None] / scales


def _as_csv(groups: Mapping[str, Means], against: str) -> str:
    writer = csv.writer(text := io.StringIO(), lineterminator="\n")
    writer.writerow(["group", against, "mean", "standard_error", "classes"])
    for name, means in groups.items():
        errors = ["" if np.isnan(error) else error for error in means.standard_error]
        writer.writerows(
            zip(
                [as_text(name)] * len(errors),
                means.x,
                means.mean,
                errors,
                means.curves,
                strict=True,
            )
        )
    return text.getvalue()
