"""A feature that stores a curve's traces, and gives its twist field when read."""

from typing import Any

import numpy as np
import tensorflow_datasets as tfds

from arithjax.lfunctions.characters import character_values
from arithjax.lfunctions.kind import ELLIPTIC
from arithjax.lfunctions.twists import twist


class TwistField(tfds.features.Tensor):
    """N traces in, and float32 (N, N, 2) out. It reads with NumPy, which is safe after a fork."""

    def __init__(self, *, shape: tuple[int], **_: Any) -> None:  # TFDS restores it by these names.
        super().__init__(shape=shape, dtype=np.int16, encoding="bytes")
        self._characters = character_values(shape[0], shape[0])

    def get_tensor_info(self) -> tfds.features.TensorInfo:
        return tfds.features.TensorInfo(shape=(*self._characters.shape, 2), dtype=np.float32)

    def decode_example_np(self, example_data: Any) -> np.ndarray:
        return self._field(np.frombuffer(example_data, np.int16))

    def decode_example(self, tfexample_data: Any) -> Any:
        import tensorflow as tf

        field = tf.numpy_function(self.decode_example_np, [tfexample_data], tf.float32)
        return tf.ensure_shape(field, self.shape)

    def _field(self, traces: np.ndarray) -> np.ndarray:
        return twist(ELLIPTIC.normalise(traces), self._characters)
