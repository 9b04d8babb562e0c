"""The 2d CNN's training step in float32: the median of several steps after a warm-up."""

import functools
import json
import statistics
import sys
import time
from collections.abc import Callable
from typing import Any

import numpy as np

from arithjax.training.allocator import keep_freed_memory

_WARM_UP_STEPS, _TIMED_STEPS = 2, 5


def flax_step(size: int, batch_size: int, *, tuned: bool) -> Callable[[], object]:
    """The trainer's own step, which also builds the fields from the traces."""
    import jax

    from arithjax.configs import twist2d
    from arithjax.curves.sato_tate import sato_tate_traces
    from arithjax.experiments.learners import make_learner
    from arithjax.training.devices import compile_for_all_devices, replicate
    from arithjax.training.step import epoch_order, initial_state, train_step
    from arithjax.training.task import Examples

    config, count = twist2d.get_config(), 16 * batch_size
    config.update(num_primes=size, tuned=tuned)
    task = make_learner(config, count).task
    examples = Examples(sato_tate_traces(jax.random.key(0), count, size), np.arange(count) % 2)
    state, examples, order = replicate(
        (initial_state(task, examples, 0), examples, epoch_order(0, 0, count))
    )
    function = functools.partial(train_step, task=task, seed=0, batch_size=batch_size)
    advance = compile_for_all_devices(function, state, examples, order, donate=(0,))

    def step() -> object:
        nonlocal state
        state = advance(state, examples, order)
        return jax.block_until_ready(state)

    return step


def torch_step(size: int, batch_size: int, *, channels_last: bool) -> Callable[[], object]:
    """Table 2 in PyTorch on the CPU, with its images ready in memory."""
    import torch
    from torch import nn

    layers: list[nn.Module] = []
    for inputs, outputs in [(2, 64), (64, 128), (128, 256), (256, 512), (512, 512)]:
        layers += [nn.Conv2d(inputs, outputs, 3, padding=1), nn.BatchNorm2d(outputs)]
        layers += [nn.ReLU(inplace=True), nn.MaxPool2d(2)]
    layers += [nn.AdaptiveAvgPool2d(1), nn.Flatten(), nn.Linear(512, 256), nn.BatchNorm1d(256)]
    model: Any = nn.Sequential(*layers, nn.ReLU(), nn.Dropout(0.5), nn.Linear(256, 1))
    images, labels = torch.rand(batch_size, 2, size, size), torch.arange(batch_size)[:, None] % 2.0
    if channels_last:
        model.to(memory_format=torch.channels_last)
        images = images.contiguous(memory_format=torch.channels_last)
    loss = nn.BCEWithLogitsLoss(pos_weight=torch.tensor(3.0))
    optimiser = torch.optim.Adam(model.parameters(), 1e-3, fused=channels_last)

    def step() -> object:
        optimiser.zero_grad()
        loss(model(images), labels).backward()
        return optimiser.step()

    return step


CASES: dict[str, Callable[[int, int], Callable[[], object]]] = {
    "arithjax": functools.partial(flax_step, tuned=True),
    "flax": functools.partial(flax_step, tuned=False),
    "torch": functools.partial(torch_step, channels_last=False),
    "torch_channels_last": functools.partial(torch_step, channels_last=True),
}

if __name__ == "__main__":
    size, batch_size, keep_memory = map(int, sys.argv[2:])
    if keep_memory:
        keep_freed_memory()
    step, seconds = CASES[sys.argv[1]](size, batch_size), []
    for _ in range(_WARM_UP_STEPS + _TIMED_STEPS):
        start = time.perf_counter()
        step()
        seconds.append(time.perf_counter() - start)
    print(
        json.dumps(
            {"examples_per_second": batch_size / statistics.median(seconds[_WARM_UP_STEPS:])}
        )
    )
