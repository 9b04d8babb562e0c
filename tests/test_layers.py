import ast
from pathlib import Path

import arithjax

PACKAGE = Path(arithjax.__file__).parent
# From the bottom up. A part imports only from itself and from earlier lines.
LAYERS = [
    "errors forks records",
    "rationals storage pari primes jax_settings",
    "cache",
    "curves qseries",
    "lfunctions",
    "readers",
    "models",
    "training",
    "encoders",
    "ranks",
    "data",
    "runs",
    "reports",
    "experiments",
    "configs",
    "datasets",
    "commands",
    "cli",
    "__main__ __init__",
]
HEIGHTS = {part: height for height, line in enumerate(LAYERS) for part in line.split()}


def imported_parts(path):
    """Those inside functions count too."""
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import | ast.ImportFrom):
            prefix = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
            names = (f"{prefix}{alias.name}".split(".") for alias in node.names)
            yield from (name[1] for name in names if name[0] == "arithjax")


def test_each_layer_imports_only_from_those_below_it():
    linked = [*(PACKAGE / "configs").glob("*.py"), *(PACKAGE / "datasets/builders").glob("*.py")]
    edges = {
        (path.relative_to(PACKAGE).parts[0].removesuffix(".py"), other, path.name)
        for path in {*PACKAGE.rglob("*.py"), *linked}
        for other in imported_parts(path)
    }
    assert {"configs", "datasets", "runs"} <= {part for part, _, _ in edges}
    assert not [(a, b, file) for a, b, file in edges if a != b and HEIGHTS[b] >= HEIGHTS[a]]


def test_the_trainer_and_the_models_know_no_number_theory():
    files = [*PACKAGE.glob("training/*.py"), *PACKAGE.glob("models/*.py")]
    used = {part for path in files for part in imported_parts(path)}
    assert used == {"errors", "models", "training"}
