"""Training steps of the second paper's Net1 and Net2: Adam on the squared error."""

from collections.abc import Callable

import numpy as np

from arithjax.models.mlp import NET1, NET2

_NETWORKS = {"Net1": NET1, "Net2": NET2}
_EXAMPLES, _FEATURES, _STEPS = 4096, 30, 256


def _data() -> tuple[np.ndarray, np.ndarray]:
    rows = np.random.default_rng(0).normal(size=(_EXAMPLES, _FEATURES)).astype(np.float32)
    return rows, rows.sum(1)


def ours(network: str, batch_size: int) -> Callable[[], object]:
    import optax

    from arithjax.models.mlp import PaperMLP
    from arithjax.training.devices import replicate
    from arithjax.training.regression import SquaredError
    from arithjax.training.schedule import Schedule
    from arithjax.training.step import epoch_order, initial_state
    from arithjax.training.task import Examples, Task
    from arithjax.training.trainer import make_stepper

    task = Task(PaperMLP(_NETWORKS[network]), lambda x: x, SquaredError(), optax.adam(1e-3))
    examples = Examples(*_data())
    state, examples, order = replicate(
        (initial_state(task, examples, 0), examples, epoch_order(0, 0, _EXAMPLES))
    )
    advance = make_stepper(
        task, Schedule(0, 1, batch_size, small_model=True), state, examples, order
    )

    def steps() -> object:
        nonlocal state
        state = advance(state, order, _STEPS)
        return float(state.loss_sum)

    return steps


def torch_steps(network: str, batch_size: int, mode: str) -> Callable[[], object]:
    import torch
    from torch import nn

    activations = {"relu": nn.ReLU, "sigmoid": nn.Sigmoid, "gelu": nn.GELU}
    layers, inputs = nn.Sequential(), _FEATURES
    for width, activation in _NETWORKS[network]:
        layers.extend([nn.Linear(inputs, width), activations[activation]()])
        inputs = width
    model = layers.append(nn.Linear(inputs, 1))
    optimiser = torch.optim.Adam(model.parameters(), 1e-3, fused=mode != "plain")
    rows, labels = (torch.from_numpy(array).split(batch_size) for array in _data())
    torch.set_flush_denormal(True)

    def loss(x: torch.Tensor, y: torch.Tensor) -> torch.Tensor:
        return nn.functional.mse_loss(model(x)[:, 0], y)

    function = torch.compile(loss) if mode == "compiled" else loss

    def steps() -> None:
        for step in range(_STEPS):
            optimiser.zero_grad()
            function(rows[step % len(rows)], labels[step % len(rows)]).backward()
            optimiser.step()

    return steps
