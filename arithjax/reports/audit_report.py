"""The audit's report: each question with the arms that answer it."""

from collections.abc import Mapping

from arithjax.reports import charts, wording
from arithjax.reports.page import Page, Part, Picture, Section, Table
from arithjax.reports.reliability import reliability_sections
from arithjax.runs.results import Results
from arithjax.runs.settings import Settings
from arithjax.training.scores import Score

_NETWORK = "network"

# Each question, the arms that bear on it, and how to read them.
_QUESTIONS = (
    (
        "Does the split leak?",
        ("paper", "paper_by_class", "paper_by_family", "sound"),
        "The first three arms share the paper's curves and fakes, and differ only in the split. "
        "What a method loses between them, it had from remembering training curves.",
    ),
    (
        "Is it congruences?",
        ("sound", "sound_shuffled", "sound_random_signs"),
        "Shuffling keeps each prime's distribution, but not the congruences that hold across a "
        "curve's primes. Random signs keep parity and size too, so a method must use the signs, "
        "which the functional equation constrains. So do congruences modulo 3 and above.",
    ),
    (
        "Do the characters matter?",
        ("sound", "sound_random_phases"),
        "The second arm replaces each non-zero value of a non-trivial character by a fixed random "
        "phase. If the network used the twists as Weil's theorem does, it would lose by that.",
    ),
)


def audit_page(settings: Settings, results: Results) -> Page:
    arms = results["arms"]
    scores = {name: _scores(arm) for name, arm in arms.items()}
    methods = next(iter(scores.values()))
    points = charts.score_points(
        {m: {arm: s[m] for arm, s in scores.items()} for m in methods}, ("f1",)
    )
    ratio = settings.fakes_per_curve
    overview: list[Part] = [
        Picture("f1_by_arm", points, "Test F1 of each method in each arm."),
        f"Calling everything a curve scores F1 {2 / (2 + ratio):.3f}. {wording.INTERVALS}",
        _protocol_table(arms, settings.weight),
    ]
    sections = [Section("Overview", overview)]
    for title, names, reading in _QUESTIONS:
        if chosen := {name: scores[name] for name in names if name in arms}:
            sections.append(Section(title, [reading, _f1_table(chosen), *_verdicts(chosen)]))
    if settings.train_networks:
        sections += [_recall_section(arms), _network_section(arms)]
        sections += reliability_sections({name: arm["network"] for name, arm in arms.items()})
    return Page(
        f"Audit: what tells curves from fakes at {settings.num_primes} primes?",
        [*wording.reduction_notices(settings), *wording.weight_notices(settings)],
        [*sections, wording.provenance_section(results)],
    )


def _scores(arm: Results) -> dict[str, Score]:
    network = {_NETWORK: wording.held_out_score(arm["network"])} if "network" in arm else {}
    return network | {name.replace("_", " "): score for name, score in arm["baselines"].items()}


def _protocol_table(arms: Mapping[str, Results], weight: int) -> Table:
    header = ["arm", "split by", "fakes", "training examples", "test curves", "twin in training"]
    rows = [
        [
            name,
            arm["protocol"]["split"].replace("_", " "),
            wording.null_name(arm["protocol"]["null_model"], weight),
            f"{arm['data']['train']:,}",
            f"{arm['curves']['test']:,}",
            *(f"{share:.1%}" for share in arm["leakage"].values()),
        ]
        for name, arm in arms.items()
    ]
    return Table([*header, "twin or twist in training"], rows)


def _f1_table(scores: Mapping[str, Mapping[str, Score]]) -> Table:
    methods = list(next(iter(scores.values())))
    rows = [
        [arm, *(wording.with_interval(s[m], "f1") for m in methods)] for arm, s in scores.items()
    ]
    return Table(["F1", *methods], rows)


def _verdicts(scores: Mapping[str, Mapping[str, Score]]) -> list[str]:
    """How the network's F1 in each arm stands to the first arm's."""
    networks = {
        arm: by_method[_NETWORK] for arm, by_method in scores.items() if _NETWORK in by_method
    }
    if len(networks) < 2:
        return []
    (first, base), *others = networks.items()
    sentences = []
    for arm, score in others:
        lows, highs = zip(base["intervals"]["f1"], score["intervals"]["f1"], strict=True)
        relation = "overlap" if max(lows) <= min(highs) else "do not overlap"
        change = score["f1"] - base["f1"]
        sentences.append(f"in {arm} it changes by {change:+.3f}, and the intervals {relation}")
    return [f"The network's F1 is {base['f1']:.3f} in {first}; {'; '.join(sentences)}."]


def _recall_section(arms: Mapping[str, Results]) -> Section:
    def cell(score: Score) -> str:
        return (
            f"{wording.with_interval(score, 'recall')} of {score['curves']:,}"
            if score.get("curves")
            else "–"
        )

    rows = [
        [
            name,
            *(
                cell(arm["network"]["recall_by_relative"].get(key, {}))
                for key in wording.RELATIVE_NAMES
            ),
        ]
        for name, arm in arms.items()
    ]
    return Section(
        "Which curves does the network find?",
        [
            "Recall by what training held of each test curve. A curve with a twin has an isogeny, "
            "which forces congruences and makes it easier to find. So memory shows as the gap "
            "between “twin in training” and “no twin, has an isogeny”, and congruences as the gap "
            "between the last two columns.",
            Table(["recall", *wording.RELATIVE_NAMES.values()], rows),
        ],
    )


def _network_section(arms: Mapping[str, Results]) -> Section:
    runs = {name: arm["network"] for name, arm in arms.items()}
    scores = {
        f"{name} ({run['config']['num_epochs'] * run['data']['train']:,})": wording.held_out_score(
            run
        )
        for name, run in runs.items()
    }
    curves = charts.learning_curves({name: run["history"] for name, run in runs.items()}, "f1")
    caption = (
        "An arm with fewer training examples runs more epochs. Each has its own report in arms/."
    )
    return Section(
        "The networks",
        [
            wording.score_table("arm (examples seen)", scores),
            Picture("learning_curves", curves, caption),
        ],
    )
