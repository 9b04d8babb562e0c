"""From a form's coefficients to a network's input."""

from typing import Any, NamedTuple

import numpy as np

from arithjax.encoders.encoder import Encoder

_NEIGHBOURS = 4
_SMALLEST_SPREAD = 1e-4  # Relative to the largest. Narrower directions are not stretched further.
_FADE_LENGTH = 3


def as_coefficients(log_magnitudes: Any, signs: Any) -> np.ndarray:
    """(forms, coefficients) with the fields log_magnitude, which is −∞ at a zero, and sign."""
    coefficients = np.empty(np.shape(signs), [("log_magnitude", float), ("sign", np.int8)])
    coefficients["log_magnitude"], coefficients["sign"] = log_magnitudes, signs
    return coefficients


def normalised(coefficients: np.ndarray) -> np.ndarray:
    """Each form scaled to length 1."""
    logs = coefficients["log_magnitude"]
    log_lengths = np.logaddexp.reduce(2 * logs, axis=1, keepdims=True) / 2
    return as_coefficients(logs - log_lengths, coefficients["sign"])


def paper_encoder(is_normalised: bool) -> Encoder:
    """Appendix B: the normalised coefficients themselves, or else log |c|."""

    def encode(coefficients: np.ndarray) -> np.ndarray:
        logs, signs = coefficients["log_magnitude"], coefficients["sign"]
        inputs = signs * np.exp(logs) if is_normalised else np.where(signs == 0, 0, logs)
        return inputs.astype(np.float32)

    return Encoder(encode)


def envelope_encoder(whiten: Whitening, labels: np.ndarray) -> Encoder:
    """The whitened envelope, and then the mean and the spread of the training labels."""

    def encode(coefficients: np.ndarray) -> np.ndarray:
        scale = np.tile([labels.mean(), labels.std()], (len(coefficients), 1))
        return np.hstack([whiten(envelope(coefficients)), scale]).astype(np.float32)

    return Encoder(encode, saliency_basis=np.pad(whiten.projection.T, [(0, 2), (0, 0)]))


def envelope(coefficients: np.ndarray) -> np.ndarray:
    """½·log Σⱼ |c(n − j)·c(n + j)|, over 0 ≤ j ≤ 4.

    It follows log |c(n)|, but has no spike where a coefficient passes through 0.
    """
    logs, length = coefficients["log_magnitude"], coefficients.shape[1]
    padded = np.pad(logs, ((0, 0), (_NEIGHBOURS, _NEIGHBOURS)), constant_values=-np.inf)
    windows = np.lib.stride_tricks.sliding_window_view(padded, length, axis=1)
    products = windows[:, _NEIGHBOURS::-1] + windows[:, _NEIGHBOURS:]
    smooth = np.logaddexp.reduce(products, axis=1) / 2
    typical = logs.mean(1, keepdims=True, where=np.isfinite(logs))
    return np.where(np.isfinite(smooth), smooth, typical)


class Whitening(NamedTuple):
    """An affine map to the training data's principal axes."""

    mean: np.ndarray
    projection: np.ndarray

    def __call__(self, values: np.ndarray) -> np.ndarray:
        return (values - self.mean) @ self.projection


def fit_whitening(values: np.ndarray, strength: float) -> Whitening:
    """At strength 1 every axis has spread 1, and at 0 they keep their proportions.

    Later coefficients are faded first, since they are the more erratic functions of the weight.
    """
    mean, fade = values.mean(0), 1 / (1 + np.arange(values.shape[1]) / _FADE_LENGTH)
    variances, axes = np.linalg.eigh(np.cov((values - mean) * fade, rowvar=False))
    spreads = np.sqrt(np.maximum(variances, variances[-1] * _SMALLEST_SPREAD**2))
    axes *= np.sign(axes[abs(axes).argmax(0), np.arange(len(axes))])  # LAPACK's signs vary.
    return Whitening(
        mean, fade[:, None] * axes / (spreads**strength * spreads[-1] ** (1 - strength))
    )
