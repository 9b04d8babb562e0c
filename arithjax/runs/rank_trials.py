"""Training the learned model of the rank and its two baselines on the same curves."""

import dataclasses
import logging
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import NamedTuple

import flax.linen as nn
import numpy as np

from arithjax.data.ranked_curves import drawn_ranks
from arithjax.data.splits import Splits
from arithjax.data.table import Table
from arithjax.encoders import rank_baselines
from arithjax.encoders.encoder import Encoder
from arithjax.encoders.rank_features import Known, rank_features, with_points
from arithjax.models.rank_baselines import SumsNet, TraceConvNet
from arithjax.models.rank_net import RankNet
from arithjax.runs.learner import Learner
from arithjax.runs.models import cosine_adamw
from arithjax.runs.settings import Settings
from arithjax.training.classification import Classification
from arithjax.training.schedule import Schedule
from arithjax.training.task import Examples, Task
from arithjax.training.trainer import Trained

logger = logging.getLogger("arithjax")

# Our curves of high rank have small points, and those of other families may have none. So this
# share of the searches is made to find nothing, and a model cannot lean on that too hard.
_SHARE_OF_FAILED_SEARCHES = 0.2


class Views(NamedTuple):
    """Training shows each curve several times, with some of what is known about it hidden.

    Half the views have all the traces. The others have a number from ``least_primes`` up, uniform
    in its logarithm. Fewer primes mimic a larger conductor, so the model can go past its data.
    """

    copies: int
    least_primes: int
    shares: Mapping[tuple[str, ...], float]  # By what a view has beside its traces.


class Baseline(NamedTuple):
    network: Callable[[int, int], nn.Module]
    stored_rows: Callable[[np.ndarray, np.ndarray], np.ndarray]
    encoder: Encoder


BASELINES = {
    "mestre_nagao_net": Baseline(SumsNet, rank_baselines.sums_and_conductor, Encoder()),
    "cnn": Baseline(
        TraceConvNet,
        rank_baselines.traces_and_conductor,
        Encoder(model_inputs=rank_baselines.channels),
    ),
}


def viewed(curves: Table, views: Views, seed: int) -> Examples:
    random, (count, width) = np.random.RandomState(seed), curves.rows.shape
    features, ranks = [], []
    for _ in range(views.copies):
        fewer = np.exp(random.uniform(np.log(min(views.least_primes, width)), np.log(width), count))
        num_primes = np.where(random.random_sample(count) < 0.5, width, fewer.round())
        cases = random.choice(len(views.shares), count, p=list(views.shares.values()))
        has = {
            name: np.take([name in case for case in views.shares], cases)
            for name in ("conductor", "root_number", "small_points")
        }
        conductors, signs = (curves[name] * has[name] for name in ("conductor", "root_number"))
        points = None
        if has["small_points"].any():
            points = curves["small_points"] * has["small_points"][:, None]
            points[random.random_sample(count) < _SHARE_OF_FAILED_SEARCHES, 0] = 0
        known = Known(curves.rows, conductors, signs, num_primes)
        features.append(with_points(rank_features(known), points))
        ranks.append(drawn_ranks(curves, random))
    return Examples(np.concatenate(features), np.concatenate(ranks))


def fit_model(settings: Settings, examples: Mapping[str, Examples], folder: Path) -> Trained:
    logger.info("Training the model on %s views of curves.", f"{len(examples['train'].rows):,}")
    network = RankNet(settings.width, settings.depth)
    return _learner(settings, network, Encoder(), examples).fit(examples, folder)


def fit_baseline(
    name: str, settings: Settings, splits: Splits, num_primes: int, folder: Path
) -> Callable[[Table], np.ndarray]:
    """A function from curves to the baseline's logits. It is given the conductor."""
    logger.info("Training the baseline %s on %s primes.", name, f"{num_primes:,}")
    network, stored_rows, encoder = BASELINES[name]

    def rows(curves: Table) -> np.ndarray:
        return stored_rows(curves.rows[:, :num_primes], curves["conductor"])

    random = np.random.RandomState(settings.seed)
    examples = {
        split: Examples(rows(splits[split]), drawn_ranks(splits[split], random))
        for split in ("train", "validation")
    }
    learner = _learner(settings, network(settings.width, settings.depth), encoder, examples)
    variables = learner.fit(examples, folder).variables
    return lambda curves: learner.outputs(variables, rows(curves))


def _learner(
    settings: Settings, network: nn.Module, encoder: Encoder, examples: Mapping[str, Examples]
) -> Learner:
    """Every network trains for all its epochs, and keeps that of the least validation loss."""
    size = len(examples["train"].rows)
    epoch_size = max(size, settings.batch_size)
    steps = settings.num_epochs * (epoch_size // settings.batch_size)
    task = Task(network, encoder.model_inputs, Classification(), cosine_adamw(settings, steps))
    schedule = dataclasses.replace(
        settings.pick(Schedule, small_model=True), patience=settings.num_epochs
    )
    return Learner(encoder, task, schedule, epoch_size if epoch_size > size else 0)
