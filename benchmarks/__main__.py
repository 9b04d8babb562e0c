"""python -m benchmarks [SUITE ...] prints the tables of docs/performance.md."""

import argparse

from benchmarks import accuracy, analytic, commands, equations, gpu, newforms, rank, suites

_BESIDE_PEERS = (
    *(suites.training, suites.inference, suites.perceptrons, suites.traces),
    *(suites.tensors, suites.series, suites.converse),
)
_BY_DEFAULT = (
    *_BESIDE_PEERS,
    analytic.far_traces,
    analytic.analytic,
    rank.rank,
    newforms.levels,
    commands.commands,
    commands.streaming,
)
_ON_REQUEST = (
    gpu.gpu,
    accuracy.trace_verdicts,
    equations.equations,
    accuracy.series_verdicts,
    analytic.analytic_verdicts,
    rank.rank_verdicts,
    *(newforms.newform_verdicts, newforms.slip_verdicts, newforms.fake_verdicts),
)


def main() -> None:
    known = {suite.__name__: suite for suite in (*_BY_DEFAULT, *_ON_REQUEST)}
    parser = argparse.ArgumentParser("python -m benchmarks")
    parser.add_argument(
        "suites",
        nargs="*",
        help=f"any of {', '.join(known)} (default: all but the last {len(_ON_REQUEST)})",
    )
    names = parser.parse_args().suites
    if unknown := set(names) - set(known):
        parser.error(f"there is no suite {min(unknown)}. Give any of {', '.join(known)}.")
    for suite in [known[name] for name in names] or _BY_DEFAULT:
        if suite in _BESIDE_PEERS:
            suites.start_table()
        suite()


if __name__ == "__main__":
    main()
