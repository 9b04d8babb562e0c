"""From the config of a run in an earlier format to today's. A new field needs none of this."""

from collections.abc import Callable

from arithjax.runs.settings import Config

FORMAT_VERSION = 2


def _from_format_1(config: Config) -> Config:
    if config["experiment"] == "rank":
        return config | {"experiment": "supervised", "target": "rank"}
    return config


_FROM_FORMAT: dict[int, Callable[[Config], Config]] = {1: _from_format_1}


def migrated(config: Config, version: int) -> Config:
    for earlier in range(version, FORMAT_VERSION):
        config = _FROM_FORMAT[earlier](config)
    return config
