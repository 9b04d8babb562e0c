"""The kinds of file in a run's folder. Only the first host writes, and damage gets a name."""

import contextlib
import hashlib
import json
import re
import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import jax
import numpy as np
from flax import serialization

from arithjax.errors import InputError
from arithjax.storage import replacing
from arithjax.training.hosts import is_first_host
from arithjax.training.task import Variables

MODEL_NAME = re.compile(r"model-[0-9a-f]{16}\.msgpack")


def read_json(path: Path) -> Any:
    with _naming_damage(path):
        return json.loads(path.read_bytes())


def write_json(path: Path, value: Any) -> None:
    _write(path, f"{json.dumps(value, indent=2)}\n".encode())


def read_arrays(path: Path) -> dict[str, np.ndarray]:
    with _naming_damage(path), path.open("rb") as file, np.load(file) as arrays:
        return dict(arrays)


def write_arrays(path: Path, arrays: dict[str, np.ndarray]) -> None:
    if is_first_host():
        with replacing(path) as file:
            np.savez(file, allow_pickle=False, **arrays)


def read_model(path: Path) -> Variables:
    with _naming_damage(path):
        if _model_name(contents := path.read_bytes()) != path.name:
            raise ValueError("its checksum is wrong")
        return serialization.msgpack_restore(contents)


def write_model(folder: Path, variables: Variables) -> str:
    """The file is named by its contents, so it never replaces a model that results describe."""
    contents = serialization.to_bytes(jax.device_get(variables))
    _write(folder / _model_name(contents), contents)
    return _model_name(contents)


def _model_name(contents: bytes) -> str:
    return f"model-{hashlib.sha256(contents).hexdigest()[:16]}.msgpack"


def _write(path: Path, contents: bytes) -> None:
    if is_first_host():
        with replacing(path) as file:
            file.write(contents)


@contextlib.contextmanager
def _naming_damage(path: Path) -> Iterator[None]:
    try:
        yield
    except (ValueError, EOFError, zipfile.BadZipFile) as error:
        raise InputError(
            f"{path} is damaged: {error}. Restore it, or use another folder."
        ) from None
