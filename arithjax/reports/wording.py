"""Names, numbers and notices, as every report writes them."""

from collections.abc import Mapping
from typing import cast

from arithjax.models.cnn import PAPER_CHANNELS
from arithjax.reports.page import Section, Table
from arithjax.runs.models import CNNS
from arithjax.runs.results import Results
from arithjax.runs.settings import SUPERVISED_EPOCHS, Settings
from arithjax.training.scores import Metric, Score

METRIC_NAMES: dict[Metric, str] = {
    "f1": "F1",
    "accuracy": "accuracy",
    "mean_absolute_error": "mean absolute error",
    "mean_error_percent": "mean error (%)",
    "precision": "precision",
    "recall": "recall",
    "roc_auc": "ROC AUC",
    "mcc": "MCC",
    "root_mean_squared_error": "root mean squared error",
    "r2": "R²",
    "loss": "loss",
}
SHARES = ("f1", "accuracy", "precision", "recall", "roc_auc", "mcc")  # At best they are 1.
MODEL_NAMES = {
    "twist2d": "2d CNN",
    "traces1d": "1d CNN",
    "compact": "compact model",
    "weight_net": "our model",
    "paper": "the paper's networks",
}
NULL_NAMES = {
    "sato_tate": "Sato–Tate noise inside the Hasse bound",
    "rounded_sato_tate": "rounded Sato–Tate noise",
    "shuffled": "real traces shuffled prime by prime",
    "random_signs": "real traces with random signs",
}
RELATIVE_NAMES = {
    "twin": "twin in training",
    "no_twin": "no twin in training",
    "twist_only": "no twin, but a twist",
    "no_relative": "no twin or twist",
    "no_twin_with_isogeny": "no twin, has an isogeny",
    "no_twin_without_isogeny": "no twin, no isogeny",
}
INTERVALS = (
    "Brackets give 95% bootstrap intervals over the test examples, with each group of relatives "
    "drawn whole. They do not cover the variation between training seeds. With no error at all an "
    "interval shrinks to a point, although a rate of about three errors in the test set would fit."
)

# The least that the paper's own runs use.
_PAPER_SIZE = {"num_primes": 100, "num_epochs": 100, "max_conductor": 9_999}


def main_metric(score: Score) -> Metric:
    return next(metric for metric in METRIC_NAMES if metric in score)


def with_interval(score: Score, metric: Metric) -> str:
    if metric not in score:
        return "–"
    style = "{:.4f}" if metric in SHARES else "{:.4g}"
    if interval := score.get("intervals", {}).get(metric):
        return f"{style} [{style}, {style}]".format(score[metric], *interval)
    return style.format(score[metric])


def held_out_score(results: Results) -> Score:
    """The test metrics together with their intervals."""
    return cast(Score, results["test"]) | {"intervals": results.get("test_intervals", {})}


def with_baselines(name: str, results: Results) -> dict[str, Score]:
    baselines = results.get("baselines", {})
    return {name: held_out_score(results)} | {spaced(k): score for k, score in baselines.items()}


def with_counts(scores: Mapping[str, Score]) -> dict[str, Score]:
    return {f"{name} ({score['curves']:,} curves)": score for name, score in scores.items()}


def score_table(first_column: str, scores: Mapping[str, Score]) -> Table:
    metrics = [name for name in METRIC_NAMES if any(name in score for score in scores.values())]
    rows = [[name, *(with_interval(s, metric) for metric in metrics)] for name, s in scores.items()]
    return Table([first_column, *(METRIC_NAMES[metric] for metric in metrics)], rows)


def spaced(key: str) -> str:
    return key.replace("_", " ")


def model_name(settings: Settings) -> str:
    return MODEL_NAMES.get(settings.model, f"model {settings.model}")


def null_name(null_model: str, weight: int) -> str:
    name = NULL_NAMES[null_model]
    return name if weight == 2 else name.replace("the Hasse", "Deligne's")


def range_name(key: str) -> str:
    """ "10000-20000" as "10,000–20,000"."""
    return "–".join(f"{int(end):,}" for end in key.split("-"))


def reduction_notices(settings: Settings) -> list[str]:
    """A notice if the run is smaller than the full experiment."""
    full = {"data_fraction": 1, "transfer_fraction": 1}
    follows_paper = settings.model in CNNS and settings.data == "cremona"
    if follows_paper:
        full |= _PAPER_SIZE
    elif settings.experiment == "supervised":
        full["num_epochs"] = SUPERVISED_EPOCHS
    if not settings.train_networks:
        full.pop("num_epochs", None)
    ours = {field: getattr(settings, field) for field in full}
    smaller = [f"{k} is {ours[k]:,}, not {v:,}" for k, v in full.items() if 0 < ours[k] < v]
    if follows_paper and settings.channels != PAPER_CHANNELS:
        smaller.append(f"channels are {settings.channels}, not {PAPER_CHANNELS}")
    return [f"This is a reduced run: {'; '.join(smaller)}."] if smaller else []


def weight_notices(settings: Settings) -> list[str]:
    """A notice if the rows are no curves, since the pages are worded for those."""
    if settings.weight == 2:
        return []
    return [
        f"The rows are newforms of weight {settings.weight}. On this page a curve stands for a "
        "form, and its conductor for the level."
    ]


def leak_notices(results: Results) -> list[str]:
    """A notice if training gives part of the test split away."""
    leakage = results.get("leakage", {})
    if not leakage.get("twist_in_training"):
        return []
    notice = (
        f"This split leaks. {leakage['twin_in_training']:.1%} of the test curves have an isogenous "
        f"twin, with identical traces, in training, and {leakage['twist_in_training']:.1%} have a "
        "twin or a quadratic twist there."
    )
    if "lookup_table" in results:
        notice += (
            f" A lookup table of the training curves scores F1 {results['lookup_table']['f1']:.3f}."
        )
    return [notice + " Only a split by twist family has neither leak."]


def provenance_section(results: Results) -> Section:
    devices, speed = results["devices"], results["examples_per_second"]
    versions = ", ".join(f"{name} {version}" for name, version in results["versions"].items())
    pace = f" Training ran at {speed:,.0f} examples a second." if speed else ""
    return Section(
        "How it was run",
        [
            f"On {len(devices)} × {devices[0]}, with {versions}.{pace}",
            Table(["field", "value"], list(results["config"].items())),
        ],
    )
