"""The report on one model trained on curves."""

from collections.abc import Sequence

from arithjax.data.sources import source_of
from arithjax.reports import charts, wording
from arithjax.reports.decades import decade_sections
from arithjax.reports.page import Page, Part, Picture, Section, Table
from arithjax.reports.reliability import reliability_sections, residual_figure
from arithjax.reports.saliency_agreement import EXPLANATION, agreement_table, pairwise_agreement
from arithjax.reports.saliency_maps import MARGINALS, channel_maps, saliency_figure
from arithjax.runs.curve_splits import FEW_TEST_CURVES
from arithjax.runs.results import Outcome, Results
from arithjax.runs.settings import Settings
from arithjax.training.scores import Score

_FAKE_OR_CURVE = ("fake", "curve")
_MIN_CURVES_FOR_A_MAP = 10
_BASELINES = (
    "The baselines are fitted on the same training split. The linear model and the trees read the "
    "first 25 traces, three Mestre–Nagao sums, and how common each residue of a_p is modulo 2, 3, "
    "4, 5 and 7."
)


def run_page(settings: Settings, outcome: Outcome, question: str, remark: str) -> Page:
    """``remark`` is what the experiment has to say about its test scores."""
    results, name = outcome.results, wording.model_name(settings)
    sections = [
        _test_section(settings, results, remark),
        *reliability_sections({f"the {name}": results}),
        *decade_sections(results),
        _training_section(settings, results),
    ]
    if results.get("transfer"):
        sections.append(_transfer_section(results))
    if outcome.saliency:
        sections.append(_saliency_section(outcome))
    if "reliance" in results:
        sections.append(_reliance_section(results))
    notices = [*wording.reduction_notices(settings), *wording.leak_notices(results)]
    notices += wording.weight_notices(settings)
    if (tested := results["curves"]["test"]) < FEW_TEST_CURVES:
        notices.append(f"The test split has only {tested} curves, so the scores say little.")
    return Page(
        f"{question}: {name}, {settings.num_primes:,} primes",
        notices,
        [*sections, _data_section(settings, results), wording.provenance_section(results)],
    )


def transfer_scores(results: Results) -> dict[str, Score]:
    """Each range without the twists of seen curves, if any curve is left, and with them."""
    scores = {}
    for key, score in results["transfer"].items():
        if score["curves"]:
            scores[wording.range_name(key)] = score
        scores[f"{wording.range_name(key)} with twists"] = score["with_twists"]
    return scores


def _test_section(settings: Settings, results: Results, remark: str) -> Section:
    epoch = "the epoch with the least validation loss" if settings.patience else "the last epoch"
    parts: list[Part] = [
        wording.score_table(
            "method", wording.with_baselines(wording.model_name(settings), results)
        ),
        f"The model is that of {epoch}. {remark} {wording.INTERVALS}",
    ]
    if "baselines" in results:
        parts.append(_BASELINES)
    if len(by_range := results.get("test_by_range", {})) > 1:
        scores = {wording.range_name(key): score for key, score in by_range.items()}
        parts.append(wording.score_table("the model, by conductor", wording.with_counts(scores)))
    if confusion := results.get("test_confusion_matrix"):
        classes: Sequence[object] = _FAKE_OR_CURVE
        if settings.target:
            classes = results.get("classes", range(len(confusion)))
        figure = charts.confusion_matrices({"test split": confusion}, classes)
        parts.append(Picture("confusion_matrix", figure, "Counts, and shares of each true class."))
    else:
        sample = results["test_sample"]
        figure = residual_figure(sample["true"], sample["predicted"], settings.target)
        parts.append(Picture("residuals", figure, f"{len(sample['true']):,} of the test curves."))
    return Section("Test results", parts)


def _training_section(settings: Settings, results: Results) -> Section:
    metric = wording.main_metric(wording.held_out_score(results))
    caption = (
        "Learning curves, as in the paper's Figures 4 and 8. The training figures are gathered "
        "from each epoch's batches as the model changes, with any dropout on."
    )
    figure = charts.learning_curves({"": results["history"]}, metric)
    parts: list[Part] = [Picture("learning_curves", figure, caption)]
    if settings.config.get("calibration_batches") == 0:
        parts.append(
            "As in the paper, BatchNorm uses its running statistics as training leaves them. They "
            "lag behind the parameters, so held-out scores can swing widely between epochs. "
            "calibration_batches=32 refreshes them first, and changes no parameter."
        )
    return Section("Training", parts)


def _transfer_section(results: Results) -> Section:
    scores = transfer_scores(results)
    points = charts.score_points({"": scores}, ("f1", "precision", "recall"))
    matrices = {name: score["confusion_matrix"] for name, score in scores.items()}
    alone = {
        f"{wording.range_name(key)}: {wording.spaced(feature)} alone": score
        for key, of_range in results["transfer"].items()
        for feature, score in of_range.get("features_alone", {}).items()
    }
    return Section(
        "Ranges of conductors",
        [
            "These curves are from John Cremona's tables. Each range has fresh fakes, in the same "
            "ratio as in training. Quadratic twists of training or validation curves are left out. "
            "The paper keeps them, as the rows “with twists” do.",
            wording.score_table("conductor", wording.with_counts(scores) | alone),
            Picture("transfer_scores", points, "Scores by range, as in the paper's Figure 6."),
            Picture(
                "transfer_confusion",
                charts.confusion_matrices(matrices, _FAKE_OR_CURVE),
                "Confusion matrices, as in the paper's Figure 7.",
            ),
        ],
    )


def _saliency_section(outcome: Outcome) -> Section:
    counts, overall = outcome.results["saliency_curves"], outcome.saliency["all"]
    is_2d = overall.ndim == 3
    caption = (
        f"The mean of |∂f/∂input| over {counts['all']:,} real curves, where f is the model's "
        "output, or its largest if it has several."
    )
    if is_2d:
        caption += f" The paper's Figures 5 and 9 show the same. {MARGINALS}"
    figure = saliency_figure(channel_maps(overall) if is_2d else {"all curves": overall[:, 0]})
    parts: list[Part] = [Picture("saliency", figure, caption)]

    by_rank = {
        f"{wording.spaced(name)} ({counts[name]:,} curves)": values
        for name, values in outcome.saliency.items()
        if name != "all" and counts[name] >= _MIN_CURVES_FOR_A_MAP
    }
    if len(by_rank) > 1:
        figure = saliency_figure({name: values.mean(-1) for name, values in by_rank.items()})
        parts.append(Picture("saliency_by_rank", figure, "The same, over the curves of one rank."))
        parts.append(agreement_table(pairwise_agreement(by_rank)))
        if is_2d:
            parts.append(EXPLANATION)
    return Section("Saliency", parts)


def _reliance_section(results: Results) -> Section:
    split, scores = "validation" if "validation" in results["data"] else "test", results["reliance"]
    figure = charts.score_points({"": scores}, [wording.main_metric(scores["nothing"])])
    return Section(
        "What the model relies on",
        [
            f"Each group of inputs in turn is shuffled among the {split} examples. The worse the "
            "score gets, the more the model relies on the group. A group that another one can "
            "stand in for may be informative and still show no change.",
            wording.score_table("shuffled", scores),
            Picture("reliance", figure, "The score with each group shuffled."),
        ],
    )


def _data_section(settings: Settings, results: Results) -> Section:
    source = source_of(settings.data)
    origin = source.credit if source else f"from the file {settings.data}"
    kept = "One curve of each isogeny class" if settings.one_curve_per_class else "Every curve"
    sizes = [[k, f"{results['curves'][k]:,}", f"{size:,}"] for k, size in results["data"].items()]
    parts: list[Part] = [
        f"The curves are {origin}. {kept} is used, "
        f"{'including' if settings.include_cm else 'except'} those with complex multiplication. "
        f"The split is by {results.get('split_by', wording.spaced(settings.split))}.",
        Table(["split", "curves", "examples"], sizes),
    ]
    if "recall_by_relative" in results and results["leakage"]["twist_in_training"]:
        recalls = {wording.RELATIVE_NAMES[k]: s for k, s in results["recall_by_relative"].items()}
        parts.append(wording.score_table("test curves", wording.with_counts(recalls)))
    return Section("Data", parts)
