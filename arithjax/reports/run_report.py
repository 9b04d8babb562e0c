"""The report on one trained model."""

from collections.abc import Mapping

import numpy as np

from arithjax.reports import charts, wording
from arithjax.reports.page import Page, Part, Picture, Section, Table
from arithjax.reports.saliency_agreement import EXPLANATION, agreement_table, pairwise_agreement
from arithjax.reports.saliency_maps import channel_maps, saliency_figure
from arithjax.reports.wording import Results

FAKE_OR_CURVE = ("fake", "curve")
MARGINALS = (
    "Blue is the mean over the primes for each character, with dots at the real characters. Red is "
    "the mean over the characters for each prime."
)
_MIN_CURVES_FOR_A_MAP = 10


def run_page(results: Results, saliency: Mapping[str, np.ndarray]) -> Page:
    config = results["config"]
    question = (
        "The rank of a curve"
        if config["experiment"] == "rank"
        else f"Curves against {wording.NULL_NAMES[config['null_model']]}"
    )
    sections = [_test_section(results), _training_section(results)]
    if results.get("transfer"):
        sections.append(_transfer_section(results))
    if saliency:
        sections.append(_saliency_section(results, saliency))
    if "reliance" in results:
        sections.append(_reliance_section(results))
    return Page(
        f"{question}: {wording.model_name(config)}, {config['num_primes']:,} primes",
        [*wording.reduction_notices(config), *wording.leak_notices(results)],
        [*sections, _data_section(results), wording.provenance_section(results)],
    )


def main_metric(results: Results) -> str:
    return "accuracy" if results["config"]["experiment"] == "rank" else "f1"


def transfer_scores(results: Results) -> dict[str, Results]:
    """Each range without the twists of seen curves, if any curve is left, and with them."""
    scores = {}
    for key, score in results["transfer"].items():
        if score["curves"]:
            scores[wording.range_name(key)] = score
        scores[f"{wording.range_name(key)} with twists"] = score["with_twists"]
    return scores


def _test_section(results: Results) -> Section:
    scores: dict[str, Results] = {"all": wording.held_out_score(results)}
    confusion = results["test_confusion_matrix"]
    if main_metric(results) == "f1":
        classes = list(FAKE_OR_CURVE)
        remark = "A row counts as a curve when its probability is above ½."
    else:
        classes = [f"rank {rank}" for rank in range(len(confusion))]
        left_out, top = results["curves_above_max_rank"], results["config"]["max_rank"]
        remark = (
            f"Curves of rank above {top} are left out of every split. Their number is {left_out:,}."
        )
        if len(results["test_by_range"]) > 1:
            scores |= _with_counts(
                {wording.range_name(k): s for k, s in results["test_by_range"].items()}
            )
    figure = charts.confusion_matrices({"test split": confusion}, classes)
    return Section(
        "Test results",
        [
            wording.score_table("test examples", scores),
            f"The model is that of the last epoch. {remark} {wording.INTERVALS}",
            Picture("confusion_matrix", figure, "Counts, and shares of each true class."),
        ],
    )


def _with_counts(scores: Mapping[str, Results]) -> dict[str, Results]:
    return {f"{name} ({score['curves']:,} curves)": score for name, score in scores.items()}


def _training_section(results: Results) -> Section:
    figure = charts.learning_curves({"": results["history"]}, main_metric(results))
    number = {"f1": 4, "accuracy": 8}[main_metric(results)]
    caption = (
        f"Learning curves, as in the paper's Figure {number}. The training figures are gathered "
        "from each epoch's batches as the model changes, with any dropout on."
    )
    parts: list[Part] = [Picture("learning_curves", figure, caption)]
    if results["config"].get("calibration_batches") == 0:
        parts.append(
            "As in the paper, BatchNorm uses its running statistics as training leaves them. They "
            "lag behind the parameters, so held-out scores can swing widely between epochs. "
            "calibration_batches=32 refreshes them first, and changes no parameter."
        )
    return Section("Training", parts)


def _transfer_section(results: Results) -> Section:
    scores = transfer_scores(results)
    bars = charts.score_bars({"": scores}, ("f1", "precision", "recall"))
    matrices = {name: score["confusion_matrix"] for name, score in scores.items()}
    return Section(
        "Larger conductors",
        [
            "Each range has fresh fakes, in the same ratio as in training. Quadratic twists of "
            "training or validation curves are left out. The paper keeps them, as the rows "
            "“with twists” do.",
            wording.score_table("conductor", _with_counts(scores)),
            Picture("transfer_scores", bars, "Scores by range, as in the paper's Figure 6."),
            Picture(
                "transfer_confusion",
                charts.confusion_matrices(matrices, FAKE_OR_CURVE),
                "Confusion matrices, as in the paper's Figure 7.",
            ),
        ],
    )


def _saliency_section(results: Results, saliency: Mapping[str, np.ndarray]) -> Section:
    counts, overall = results["saliency_curves"], saliency["all"]
    is_2d = overall.ndim == 3
    logit = "the logit" if main_metric(results) == "f1" else "the predicted rank's logit"
    caption = f"The mean of |∂f/∂input| over {counts['all']:,} real curves, where f is {logit}."
    if is_2d:
        number = {"f1": 5, "accuracy": 9}[main_metric(results)]
        caption += f" This is the paper's Figure {number}. {MARGINALS}"
    figure = saliency_figure(channel_maps(overall) if is_2d else {"all curves": overall[:, 0]})
    parts: list[Part] = [Picture("saliency", figure, caption)]

    by_rank = {
        f"{name.replace('_', ' ')} ({counts[name]:,} curves)": values
        for name, values in saliency.items()
        if name != "all" and counts[name] >= _MIN_CURVES_FOR_A_MAP
    }
    if len(by_rank) > 1:
        figure = saliency_figure({name: values.mean(-1) for name, values in by_rank.items()})
        parts.append(Picture("saliency_by_rank", figure, "The same, over the curves of one rank."))
        parts += [agreement_table(pairwise_agreement(by_rank)), *[EXPLANATION] * is_2d]
    return Section("Saliency", parts)


def _reliance_section(results: Results) -> Section:
    split = "validation" if "validation" in results["data"] else "test"
    figure = charts.score_bars({"": results["reliance"]}, (main_metric(results),))
    return Section(
        "What the model relies on",
        [
            f"Each group of inputs in turn is shuffled among the {split} examples. The further the "
            "score falls, the more the model relies on the group. A group that another one can "
            "stand in for may be informative and still show no fall.",
            wording.score_table("shuffled", results["reliance"]),
            Picture("reliance", figure, "The score with each group shuffled."),
        ],
    )


def _data_section(results: Results) -> Section:
    config = results["config"]
    kept = "One curve of each isogeny class" if config["one_curve_per_class"] else "Every curve"
    sizes = [
        [name, f"{results['curves'][name]:,}", f"{size:,}"]
        for name, size in results["data"].items()
    ]
    parts: list[Part] = [
        f"{kept} is used, {'including' if config['include_cm'] else 'except'} those with complex "
        f"multiplication. The split is by {config['split'].replace('_', ' ')}. The curves come "
        "from John Cremona's tables.",
        Table(["split", "curves", "examples"], sizes),
    ]
    if "recall_by_relative" in results and results["leakage"]["twist_in_training"]:
        recalls = {wording.RELATIVE_NAMES[k]: s for k, s in results["recall_by_relative"].items()}
        parts.append(wording.score_table("test curves", _with_counts(recalls)))
    return Section("Data", parts)
