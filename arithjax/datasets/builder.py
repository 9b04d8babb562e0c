"""What the builders share: a config that wraps an experiment's, and columns as examples."""

import abc
import dataclasses
import hashlib
import importlib.util
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
import tensorflow_datasets as tfds
from ml_collections import ConfigDict

from arithjax.data.curves import identity
from arithjax.data.sources import source_of
from arithjax.errors import InputError
from arithjax.experiments.run import checked_settings
from arithjax.jax_settings import standard_jax
from arithjax.runs.settings import Settings

Columns = Mapping[str, Any]


@dataclasses.dataclass(eq=False)
class DataConfig(tfds.core.BuilderConfig):
    """``experiment`` is the config whose data the builder stores."""

    experiment: Any = None

    @classmethod
    def of(cls, experiment: ConfigDict) -> DataConfig:
        """Named by a hash of its fields and any file, since TFDS reuses a folder of that name."""
        fields = experiment.to_json(sort_keys=True)
        data = experiment.get("data")
        contents = str(identity(data)) if data and not source_of(data) else ""
        name = f"custom_{hashlib.sha256((fields + contents).encode()).hexdigest()[:12]}"
        return cls(name=name, description=fields, experiment=ConfigDict(experiment.to_dict()))


class Builder(tfds.core.GeneratorBasedBuilder, skip_registration=True):  # type: ignore[call-arg]
    """Each example also has ``index``, its place in the trainer's arrays for that split."""

    VERSION = tfds.core.Version("1.0.0")
    CITATION: str
    LICENCE: str
    TAKES_ANY_WEIGHT = False

    def __init_subclass__(cls, skip_registration: bool = False) -> None:
        # From a checkout's root, the builders' modules can be imported by a second name.
        is_second_import = cls.__module__.startswith("datasets.")
        super().__init_subclass__(skip_registration=skip_registration or is_second_import)

    def __init__(self, *, file_format: Any = None, **options: Any) -> None:
        if file_format is None and not importlib.util.find_spec("tensorflow"):
            file_format = "array_record"  # TFDS's own default needs TensorFlow.
        super().__init__(file_format=file_format, **options)

    @abc.abstractmethod
    def features(self, settings: Settings) -> dict[str, Any]:
        """The TFDS feature of each column."""

    @abc.abstractmethod
    def splits(self, settings: Settings) -> dict[str, Columns]:
        """The columns of each split."""

    def _info(self) -> tfds.core.DatasetInfo:
        settings = checked_settings(self.builder_config.experiment)
        if settings.weight != 2 and not self.TAKES_ANY_WEIGHT:
            raise InputError(
                f"{self.name} is for elliptic curves, but the data has weight {settings.weight}. "
                "curves_vs_random takes other weights."
            )
        features = {"index": np.int64} | self.features(settings)
        return tfds.core.DatasetInfo(
            builder=self,
            description=self.__doc__,
            features=tfds.features.FeaturesDict(features),
            citation=self.CITATION,
            license=self.LICENCE,
        )

    def _split_generators(self, dl_manager: Any) -> dict[str, Iterator[Any]]:
        with standard_jax():
            splits = self.splits(checked_settings(self.builder_config.experiment))
        return {name: self._generate_examples(columns) for name, columns in splits.items()}

    def _generate_examples(self, columns: Columns) -> Iterator[tuple[int, dict[str, Any]]]:
        for index, values in enumerate(zip(*columns.values(), strict=True)):
            yield index, dict(zip(columns, values, strict=True), index=index)


def vector(length: int, dtype: Any) -> tfds.features.Tensor:
    """Stored as bytes, which is compact, and keeps float64 from becoming float32."""
    return tfds.features.Tensor(shape=(length,), dtype=dtype, encoding="bytes")
