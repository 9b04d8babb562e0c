"""Names, numbers and notices, as every report writes them."""

from collections.abc import Mapping
from typing import Any

from arithjax.reports.page import Section, Table

Results = Mapping[str, Any]

METRIC_NAMES = {
    "f1": "F1",
    "precision": "precision",
    "recall": "recall",
    "roc_auc": "ROC AUC",
    "accuracy": "accuracy",
    "mcc": "MCC",
    "loss": "loss",
}
MODEL_NAMES = {"twist2d": "2d CNN", "traces1d": "1d CNN", "compact": "compact model"}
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
    "Brackets give 95% bootstrap intervals over the test examples, with each twist family drawn "
    "whole. They do not cover the variation between training seeds. With no error at all an "
    "interval shrinks to a point, although a rate of about three errors in the test set would fit."
)

# The least that the paper's own runs use.
_PAPER_SIZE = {"num_primes": 100, "num_epochs": 100, "max_conductor": 9_999}
_PAPER_CHANNELS = [64, 128, 256, 512, 512]


def with_interval(score: Results, metric: str) -> str:
    if metric not in score:
        return "–"
    interval = score.get("intervals", {}).get(metric)
    return f"{score[metric]:.4f}" + (" [{:.4f}, {:.4f}]".format(*interval) if interval else "")


def held_out_score(results: Results) -> dict[str, Any]:
    """The test metrics together with their intervals."""
    return results["test"] | {"intervals": results["test_intervals"]}


def score_table(first_column: str, scores: Mapping[str, Results]) -> Table:
    metrics = [name for name in METRIC_NAMES if any(name in score for score in scores.values())]
    rows = [[name, *(with_interval(s, metric) for metric in metrics)] for name, s in scores.items()]
    return Table([first_column, *(METRIC_NAMES[metric] for metric in metrics)], rows)


def model_name(config: Results) -> str:
    return MODEL_NAMES.get(config["model"], f"model {config['model']}")


def range_name(key: str) -> str:
    """ "10000-20000" as "10,000–20,000"."""
    return "–".join(f"{int(end):,}" for end in key.split("-"))


def reduction_notices(config: Results) -> list[str]:
    """A notice if the run is smaller than the full experiment."""
    full = {field: 1 for field in ("data_fraction", "transfer_fraction") if field in config}
    if "channels" in config and config["model"] in MODEL_NAMES:
        full |= _PAPER_SIZE
    if not config.get("train_networks", True):
        full.pop("num_epochs", None)
    smaller = [f"{k} is {config[k]:,}, not {v:,}" for k, v in full.items() if config[k] < v]
    if "num_primes" in full and config["channels"] != _PAPER_CHANNELS:
        smaller.append(f"channels are {config['channels']}, not {_PAPER_CHANNELS}")
    return [f"This is a reduced run: {'; '.join(smaller)}."] if smaller else []


def leak_notices(results: Results) -> list[str]:
    """A notice if training gives part of the test split away."""
    leakage = results["leakage"]
    if not leakage["twist_in_training"]:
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
    return [notice + " The default config splits by twist family, and has neither leak."]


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
