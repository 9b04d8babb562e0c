"""python -m benchmarks [SUITE ...] prints the tables of the docs."""

import argparse
import importlib

from benchmarks import suites

# The module of each suite. It is loaded when its turn comes, and those that load JAX come last,
# since a child process's peak memory starts from its parent's.
_BY_DEFAULT = {
    **dict.fromkeys(("training", "inference", "perceptrons", "traces"), "suites"),
    **dict.fromkeys(("tensors", "series", "converse"), "suites"),
    **dict.fromkeys(("far_traces", "analytic"), "analytic"),
    "rank": "rank",
    **dict.fromkeys(("commands", "streaming"), "commands"),
    "levels": "newforms",
}
_ON_REQUEST = {
    "gpu": "gpu",
    **dict.fromkeys(("trace_verdicts", "series_verdicts"), "accuracy"),
    "analytic_verdicts": "analytic",
    "rank_verdicts": "rank",
    **dict.fromkeys(("newform_verdicts", "slip_verdicts", "fake_verdicts"), "newforms"),
    "equations": "equations",
}


def main() -> None:
    known = _BY_DEFAULT | _ON_REQUEST
    parser = argparse.ArgumentParser("python -m benchmarks")
    parser.add_argument(
        "suites",
        nargs="*",
        help=f"default: {', '.join(_BY_DEFAULT)}; also {', '.join(_ON_REQUEST)}",
    )
    names = parser.parse_args().suites
    if unknown := set(names) - set(known):
        parser.error(f"there is no suite {min(unknown)}. Give any of {', '.join(known)}.")
    for name in names or _BY_DEFAULT:
        if known[name] == "suites":
            suites.start_table()
        getattr(importlib.import_module(f"benchmarks.{known[name]}"), name)()


if __name__ == "__main__":
    main()
