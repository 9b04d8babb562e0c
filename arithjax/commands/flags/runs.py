"""``run``, ``prepare``, ``compare`` and ``build-dataset``."""

from pathlib import Path

from arithjax.commands.flags import Command


def add(command: Command) -> None:
    run = command("run", "runs", "Run or resume an experiment. --config.FIELD=VALUE sets a field.")
    prepare = command("prepare", "runs", "Fill the data cache for a config, without training.")
    for subparser in (run, prepare):
        config = subparser.add_mutually_exclusive_group(required=True)
        config.add_argument("name", nargs="?", metavar="NAME[:VARIANT]", help="as twist2d:quick")
        config.add_argument("--config", metavar="FILE[:VARIANT]", help="a config file")
    run.add_argument("--workdir", type=Path, help="the run's folder (default: runs/NAME[-VARIANT])")
    run.add_argument(
        "--sweep",
        action="append",
        metavar="FIELD=A,B,...",
        help="a run for each value, and one report",
    )
    hosts = run.add_argument_group("several hosts", "Start the same command in every process.")
    hosts.add_argument("--distributed", action="store_true", help="as Slurm or Open MPI says")
    hosts.add_argument("--coordinator", metavar="HOST:PORT", help="or name the first process")
    hosts.add_argument("--num-processes", type=int, metavar="N")
    hosts.add_argument("--process-id", type=int, metavar="I", help="from 0 to N − 1")

    compare = command("compare", "runs", "Overlay finished runs in one report.")
    compare.add_argument("run_dirs", nargs="+", type=Path, metavar="RUN_DIR")
    compare.add_argument("--output", type=Path, required=True, metavar="DIR")

    dataset = command("build-dataset", "datasets", "Build a TFDS data set, without TensorFlow.")
    dataset.add_argument("name", metavar="NAME[/CONFIG]", help="such as curve_traces")
    dataset.add_argument("--data-dir", type=Path, metavar="DIR", help="default: that of TFDS")
