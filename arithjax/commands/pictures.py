"""``image``."""

import argparse

import numpy as np
from PIL import Image

from arithjax.curves.cremona import Curves, cremona_curves
from arithjax.curves.traces import frobenius_traces
from arithjax.errors import InputError, check_count
from arithjax.lfunctions.images import family_image, twist_image
from arithjax.readers.curve_files import parse_one_curve

_MAX_TWIST_SIZE = 4096
_MAX_PIXELS = 10**8


def image(args: argparse.Namespace) -> None:
    _require_png(args)
    if args.curve:
        check_count("--size", args.size, 1, _MAX_TWIST_SIZE)
        pixels = twist_image(frobenius_traces(parse_one_curve(args.curve), args.size)[0], args.size)
    else:
        family = _family(args)
        check_count(
            f"--size, for {len(family):,} classes,", args.size, 1, _MAX_PIXELS // len(family)
        )
        pixels = family_image(frobenius_traces(family.ainvs, args.size))
    Image.fromarray(pixels).save(args.output)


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
