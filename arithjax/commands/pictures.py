"""``image`` and ``murmuration``."""

import argparse

import numpy as np
from PIL import Image

from arithjax.curves.cremona import Curves, cremona_curves
from arithjax.curves.traces import frobenius_traces
from arithjax.errors import InputError, check_count
from arithjax.lfunctions.images import family_image, twist_image
from arithjax.readers.curve_files import parse_argument

_MAX_TWIST_SIZE = 4096
_MAX_PIXELS = 10**8
_TRACES_PER_BATCH = 2**26


def image(args: argparse.Namespace) -> None:
    _require_png(args)
    if args.curve:
        check_count("--size", args.size, 1, _MAX_TWIST_SIZE)
        _, models, holds_curves = parse_argument(args.curve)
        if not holds_curves or len(models) > 1:
            raise InputError(f"{args.curve} is not one curve. Give a label or five coefficients.")
        pixels = twist_image(frobenius_traces(models, args.size)[0], args.size)
    else:
        family = _family(args)
        check_count(
            f"--size, for {len(family):,} classes,", args.size, 1, _MAX_PIXELS // len(family)
        )
        pixels = family_image(frobenius_traces(family.ainvs, args.size))
    Image.fromarray(pixels).save(args.output)


def murmuration(args: argparse.Namespace) -> None:
    from arithjax.reports.murmuration import murmuration_figure  # Loads matplotlib.

    _require_png(args)
    check_count("--num-primes", args.num_primes, 1, 100_000)
    family, means = _family(args), {}
    for rank in np.unique(family.ranks).tolist():
        models = family.ainvs[family.ranks == rank]
        batches = np.array_split(models, len(models) * args.num_primes // _TRACES_PER_BATCH + 1)
        total = sum(frobenius_traces(batch, args.num_primes).sum(0) for batch in batches)
        means[f"rank {rank} ({len(models):,} classes)"] = np.asarray(total) / len(models)
    murmuration_figure(means, *args.conductors).savefig(args.output)


def _family(args: argparse.Namespace) -> Curves:
    """Section 3.1's family: the isogeny classes with the given conductors and ranks."""
    classes = cremona_curves(*args.conductors).one_per_isogeny_class()
    family = classes[np.isin(classes.ranks, args.ranks)]
    if not len(family):
        raise InputError("No curve has those conductors and ranks. Widen --conductors or --ranks.")
    return family


def _require_png(args: argparse.Namespace) -> None:
    if args.output.suffix.lower() != ".png":
        raise InputError(f"--output must name a .png file, not {args.output}.")
    args.output.parent.mkdir(parents=True, exist_ok=True)
