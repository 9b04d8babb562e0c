"""What an experiment hands to the trainer."""

import dataclasses
from collections.abc import Callable
from typing import Any, NamedTuple, Protocol, cast

import flax.linen as nn
import jax
import optax

Variables = dict[str, Any]


class Examples(NamedTuple):
    """A data set in its compact form: a row and a label for each example."""

    rows: Any
    labels: Any


class Objective(Protocol):
    """A loss, and the metrics that follow training."""

    def losses(self, outputs: jax.Array, labels: jax.Array) -> jax.Array:
        """One loss for each example."""

    def tally(self, outputs: Any, labels: Any) -> jax.Array:
        """Counts that add up over batches."""

    def metrics(self, tally: Any) -> dict[str, float]:
        """Named figures from summed counts."""


@dataclasses.dataclass(frozen=True, eq=False)
class Task:
    """A learning problem.

    Attributes:
        model: called as ``model(inputs, train=...)``. Layers that couple a batch's examples take
            ``axis_name=DEVICE_AXIS``.
        make_inputs: a pure function from a batch of rows to the model's input. It runs inside
            each step, so that inputs are never stored. For the CNN it may give an ``AffineField``.
    """

    model: nn.Module
    make_inputs: Callable[[jax.Array], Any]
    objective: Objective
    optimiser: optax.GradientTransformation

    def outputs(self, variables: Variables, inputs: Any) -> jax.Array:
        """The model's outputs with dropout off and the running statistics in use."""
        return cast(jax.Array, self.model.apply(variables, inputs, train=False))
