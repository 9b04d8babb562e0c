"""The same networks in PyTorch, with their inputs ready on the device.

"authors" is the set-up of the papers' code. "eager" adds channels last and fused Adam, and
"compiled" adds torch.compile to those. On a GPU it also replays whole steps, the optimiser
included, from a CUDA graph.
"""

import functools
from collections.abc import Callable
from typing import Any

import torch
from torch import nn

from benchmarks.measure import Work

_DEVICE = "cuda" if torch.cuda.is_available() else "cpu"
_CHANNELS = [64, 128, 256, 512, 512]
_STEPS_BEFORE_CAPTURE = 3


def cnn(
    activity: str, dimensions: int, size: int, dtype: str, batch: int, steps: int, mode: str
) -> Work:
    model = _convolutional(dimensions).train(activity == "training")
    images = torch.rand(batch, dimensions, *[size] * dimensions, device=_DEVICE)
    if dimensions == 2 and mode != "authors":
        model.to(memory_format=torch.channels_last)
        images = images.contiguous(memory_format=torch.channels_last)

    def logits(x: torch.Tensor) -> torch.Tensor:
        with torch.autocast(_DEVICE, torch.bfloat16, enabled=dtype == "bfloat16"):
            return model(x)[:, 0].float()

    if activity == "training":
        labels = torch.arange(batch, device=_DEVICE) % 2.0
        loss = nn.BCEWithLogitsLoss(pos_weight=torch.tensor(3.0, device=_DEVICE))
        return _training(model, lambda x: loss(logits(x), labels), [images] * steps, mode)

    model.requires_grad_(False)
    freezing: Any = {"freezing": True} if activity == "inference" else None
    forward = torch.compile(logits, options=freezing) if mode == "compiled" else logits

    def saliency(x: torch.Tensor) -> torch.Tensor:
        x = x.detach().requires_grad_()
        return torch.autograd.grad(forward(x).sum(), x)[0].abs().sum(0)

    step = torch.no_grad()(forward) if activity == "inference" else saliency
    return _over(step, [images] * steps, mode)


def perceptron(name: str, batch: int, steps: int, mode: str) -> Work:
    from arithjax.models import mlp

    activations = {"relu": nn.ReLU, "sigmoid": nn.Sigmoid, "gelu": nn.GELU}
    model, inputs = nn.Sequential(), 30
    for width, activation in getattr(mlp, name):
        model.extend([nn.Linear(inputs, width), activations[activation]()])
        inputs = width
    model.append(nn.Linear(inputs, 1)).to(_DEVICE)
    rows = torch.randn(batch * steps, 30, device=_DEVICE)
    batches = list(zip(rows.split(batch), rows.sum(1).split(batch), strict=True))
    return _training(
        model, lambda b: nn.functional.mse_loss(model(b[0])[:, 0], b[1]), batches, mode
    )


def _convolutional(dimensions: int) -> Any:
    convolution, norm, pool, mean = (
        getattr(nn, f"{name}{dimensions}d")
        for name in ("Conv", "BatchNorm", "MaxPool", "AdaptiveAvgPool")
    )
    model = nn.Sequential()
    for inputs, outputs in zip([dimensions, *_CHANNELS], _CHANNELS, strict=False):
        model.extend([convolution(inputs, outputs, 3, padding=1), norm(outputs)])
        model.extend([nn.ReLU(inplace=True), pool(2)])
    model.extend([mean(1), nn.Flatten(), nn.Linear(512, 256), nn.BatchNorm1d(256), nn.ReLU()])
    return model.extend([nn.Dropout(0.5), nn.Linear(256, 1)]).to(_DEVICE)


def _training(model: nn.Module, loss: Callable[[Any], Any], batches: list[Any], mode: str) -> Work:
    optimiser = torch.optim.Adam(
        model.parameters(), 1e-3, fused=mode != "authors", capturable=_DEVICE == "cuda"
    )
    function = torch.compile(loss) if mode == "compiled" else loss

    def step(batch: Any) -> None:
        optimiser.zero_grad()
        function(batch).backward()
        optimiser.step()

    return _over(step, batches, mode)


def _over(step: Callable[[Any], Any], batches: list[Any], mode: str) -> Work:
    torch.set_flush_denormal(True)
    torch.backends.cudnn.benchmark = True
    torch.set_float32_matmul_precision("high" if _DEVICE == "cuda" else "highest")  # TF32, as ours.
    if _DEVICE == "cuda" and mode == "compiled":
        return _from_graph(step, batches)

    def work() -> None:
        for batch in batches:
            step(batch)
        getattr(torch, _DEVICE).synchronize()

    return work


def _from_graph(step: Callable[[Any], Any], batches: list[Any]) -> Work:
    torch.cuda.synchronize()
    torch.cuda.set_stream(stream := torch.cuda.Stream())  # The default one cannot be captured.
    with torch.compiler.set_stance("force_eager"):
        step(batches[0])  # cuDNN times its kernels now, before others compile on the same card.
    torch.cuda.synchronize()
    torch.cuda.empty_cache()

    @functools.cache
    def graph() -> torch.cuda.CUDAGraph:
        for _ in range(_STEPS_BEFORE_CAPTURE):
            step(batches[0])
        with torch.cuda.graph(captured := torch.cuda.CUDAGraph(), stream=stream):
            for batch in batches:
                step(batch)
        return captured

    def work() -> None:
        graph().replay()
        torch.cuda.synchronize()

    return work
