"""How format_1.tar.xz was made. Run it in an empty folder, with commit 8fecfb4 on PYTHONPATH.

It writes small run folders and data sets, with what that commit predicts and reads from them.
"""

import importlib
import json
import shutil
import tarfile
from pathlib import Path

SMALL = {
    "max_conductor": 150,
    "num_primes": 12,
    "fakes_per_curve": 2.0,
    "channels": (4, 4),
    "num_epochs": 2,
    "batch_size": 32,
    "transfer_ranges": ((151, 200),),
    "extra_ranges": (),
    "max_discriminant": 500,
    "width": 8,
    "depth": 1,
    "rows": "T2.1",
    "extrapolation_rows": "",
    "min_epoch_size": 512,
    "arms": ("paper",),
    "train_networks": False,
    # Today's compact configs differ in these, so an old run is resumed with them set.
    "data": "cremona",
    "include_cm": False,
    "trace_laws": False,
    "symmetry": False,
}
RUNS = ("twist2d", "rank", "compact", "compact_rank", "weights", "audit")
DATA_SETS = {"curve_traces": "rank", "twist_fields": "twist2d", "modular_weights": "weights"}
MODELS = [[0, -1, 1, 0, 0], [0, 0, 1, -1, 0], [0, 1, 1, -2, 0]]


def small(name):
    config = importlib.import_module(f"arithjax.configs.{name}").get_config()
    config.update({field: value for field, value in SMALL.items() if field in config})
    return config


def answers(name, folder):
    import arithjax
    from arithjax import qseries

    if name == "weights":
        (answer,) = arithjax.predict_weight(folder, qseries.e2_eta_power(-12, 40).coefficients)
        return {column: [value] for column, value in answer.items()}
    columns = arithjax.predict_traces(folder, arithjax.frobenius_traces(MODELS, 12))
    return {column: values.tolist() for column, values in columns.items()}


def contents(folder):
    """The size of each split, and the first test example."""
    import numpy as np
    import tensorflow_datasets as tfds

    splits = tfds.builder_from_directory(folder).as_data_source()
    first = {
        name: value.decode() if isinstance(value, bytes) else np.ravel(value).tolist()
        for name, value in splits["test"][0].items()
    }
    return {"sizes": {name: len(list(split)) for name, split in splits.items()}, "first": first}


def main():
    import arithjax
    from arithjax import datasets

    expected = {}
    for name in RUNS:
        arithjax.train_and_evaluate(small(name), f"runs/{name}")
        shutil.rmtree(f"runs/{name}/figures")
        Path(f"runs/{name}/report.html").unlink()
        if name != "audit":
            expected[name] = answers(name, f"runs/{name}")
            longer = small(name)
            longer.num_epochs = 3
            copy = shutil.copytree(f"runs/{name}", f"longer/{name}")
            arithjax.train_and_evaluate(longer, copy)
            expected[f"{name}, resumed"] = answers(name, copy)
    for builder in datasets.BUILDERS:
        if builder.name in DATA_SETS:
            config = datasets.DataConfig.of(small(DATA_SETS[builder.name]))
            built = builder(config=config, data_dir="data", file_format="array_record")
            built.download_and_prepare()
            expected[builder.name] = contents(built.data_dir)
    for note in Path("runs").rglob("commit_success.txt"):  # Orbax notes an absolute path in these.
        note.write_text(note.read_text().replace(f"{Path.cwd()}/", ""))
    Path("expected.json").write_text(json.dumps(expected))
    with tarfile.open("format_1.tar.xz", "w:xz") as archive:
        for path in ("runs", "data", "expected.json"):
            archive.add(path)


if __name__ == "__main__":
    main()
