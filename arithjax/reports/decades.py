"""Tables of what a model answers in each decade of conductors."""

from arithjax.reports import wording
from arithjax.reports.page import Section, Table
from arithjax.runs.curve_decades import SURE
from arithjax.runs.results import ClassDecade, Results, Verdicts


def decade_sections(results: Results) -> list[Section]:
    if decades := results.get("by_decade"):
        return [_class_section(decades)]
    return [_verdict_section(results["verdicts"])] if "verdicts" in results else []


def _class_section(decades: dict[str, ClassDecade]) -> Section:
    baselines = [name for name in next(iter(decades.values()))["accuracy"] if name != "model"]
    header = ["conductor", "test curves", "accuracy", "mean probability", "sure", "sure and wrong"]
    rows = [
        [
            wording.range_name(span),
            f"{decade['curves']:,}",
            *(f"{x:.4f}" for x in (decade["accuracy"]["model"], decade["mean_probability"])),
            *(f"{n:,}" for n in (decade["sure_answers"], decade["sure_errors"])),
            *(f"{decade['accuracy'][name]:.4f}" for name in baselines),
        ]
        for span, decade in decades.items()
    ]
    return Section(
        "Accuracy and calibration by decade",
        [
            "A calibrated model's mean probability for its answers equals its accuracy. An answer "
            f"is sure if its probability is at least {SURE}. The last columns are the baselines' "
            "accuracies on the same curves.",
            Table([*header, *map(wording.spaced, baselines)], rows),
        ],
    )


def _verdict_section(verdicts: dict[str, Verdicts]) -> Section:
    rows = []
    for name, counts in verdicts.items():
        title = f"all {name}" if name.isalpha() else f"conductor {wording.range_name(name)}"
        total = sum(counts.values())
        rows.append([title, f"{total:,}", *(f"{n / total:.2%}" for n in counts.values())])
    return Section(
        "What predict answers",
        [
            "From traces alone, a row that the network takes for a fake is unknown if the exact "
            "laws of curves' traces make it likelier than Sato–Tate does. Every F1 on this page "
            "counts an unknown curve as missed.",
            Table(["test rows", "number", *verdicts["fakes"]], rows),
        ],
    )
