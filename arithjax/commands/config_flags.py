"""From a config's name, --config.FIELD=VALUE and --sweep to configs."""

import difflib
import inspect
import re
import sys
import traceback
import types
import urllib.parse
from collections.abc import Callable
from pathlib import Path

from absl import flags
from ml_collections import ConfigDict, config_flags

from arithjax import configs
from arithjax.errors import InputError

_CONFIGS = Path(configs.__file__).parent
_MODULE = "arithjax_config"
_BRACKETS = {"(": 1, "[": 1, ")": -1, "]": -1}


def find_config(name_and_variant: str) -> tuple[Path, str]:
    """The file and the variant."""
    built_in = _built_in()
    if file := re.fullmatch(r"(.+\.py)(?::(.*))?", name_and_variant):
        name, variant = file.groups("")
    else:
        name, _, variant = name_and_variant.partition(":")
    if name in built_in:
        return built_in[name], variant
    if file and Path(name).is_file():
        return Path(name), variant
    raise InputError(f"There is no config {name}. Give a .py file or one of {', '.join(built_in)}.")


def load_config(path: Path, variant: str, overrides: list[str]) -> ConfigDict:
    """The file's config, changed by flags --config.FIELD=VALUE. A field's last flag counts."""
    config, last = _from_file(path, variant), {}
    experiment = config.get("experiment")
    for override in overrides:
        match = re.match(r"--(?:no)?config\.([^=]*)", override)
        if not match:
            raise InputError(f"Unknown argument {override}. Set a field as --config.FIELD=VALUE.")
        if match[1] not in (fields := list(config)):
            closest = ", ".join(difflib.get_close_matches(match[1], fields) or fields)
            raise InputError(f"{path.name} has no field {match[1]}. Did you mean: {closest}?")
        last[match[1]] = override  # ml_collections would join the values of a repeated tuple.
    argv, values = ["arithjax", *last.values()], flags.FlagValues()
    config_flags.DEFINE_config_dict("config", config, flag_values=values, sys_argv=argv)
    try:
        values(argv)
    except (flags.Error, SyntaxError, TypeError) as error:
        raise InputError(str(error)) from None
    if values.config.get("experiment") != experiment:
        raise InputError(
            f"{path.name} holds the fields of the experiment {experiment}, so experiment cannot be "
            f"changed. Name another config instead: {', '.join(_built_in())}."
        )
    return values.config


def parse_sweep(text: str) -> tuple[str, dict[str, str]]:
    """The field, and each value's flag by the name of its folder.

    >>> parse_sweep("channels=(8, 8),16")[1]
    {'channels=(8,8)': '--config.channels=(8, 8)', 'channels=16': '--config.channels=16'}
    """
    field, _, listed = text.removeprefix("config.").partition("=")
    values, depth = [""], 0
    for character in listed:
        depth += _BRACKETS.get(character, 0)
        if character == "," and not depth:
            values.append("")
        else:
            values[-1] += character
    values = [value.strip() for value in values]
    if not field.isidentifier() or depth or not all(values):
        raise InputError(
            "--sweep takes FIELD=A,B,... as in num_primes=100,200 or 'channels=(8,8),(16,16)', "
            f"not {text}."
        )
    by_folder = {f"{field}={_as_name(value)}": f"--config.{field}={value}" for value in values}
    if len(by_folder) < len(values):
        raise InputError(f"--sweep {text} repeats a value. Give each once.")
    return field, by_folder


def _built_in() -> dict[str, Path]:
    return {path.stem: path for path in sorted(_CONFIGS.glob("[!_]*.py"))}


def _as_name(value: str) -> str:
    return urllib.parse.quote(value.replace(", ", ","), "()[],=+", errors="surrogateescape")


def _from_file(path: Path, variant: str) -> ConfigDict:
    # A dataclass, such as a Flax module, looks for its module in sys.modules.
    module = sys.modules[_MODULE] = types.ModuleType(_MODULE)
    module.__file__ = str(path)
    try:
        exec(compile(path.read_bytes(), path, "exec"), vars(module))
        config = _call(getattr(module, "get_config", lambda *_: None), variant)
    except InputError as error:
        raise InputError(f"{path.name}: {error}") from None
    except Exception as error:  # The file is the user's program, which may fail in any way.
        frames = traceback.extract_tb(error.__traceback__)
        lines = [f", line {frame.lineno}" for frame in frames if frame.filename == str(path)]
        place = lines[-1] if lines else ""
        raise InputError(f"{path}{place}: {type(error).__name__}: {error}") from None
    if not isinstance(config, ConfigDict):
        raise InputError(f"{path} must define get_config(variant), which returns a ConfigDict.")
    return config


def _call(get_config: Callable[..., object], variant: str) -> object:
    parameters = list(inspect.signature(get_config).parameters.values())
    if variant and not parameters:
        raise InputError(f"This config has no variants. Leave :{variant} out.")
    has_default = not parameters or parameters[0].default is not inspect.Parameter.empty
    return get_config() if has_default and not variant else get_config(variant)
