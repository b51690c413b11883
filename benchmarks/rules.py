"""Rule lists and scorecards: beside their peers on real tables, and as planted ones grow."""

import os
from statistics import geometric_mean, mean

import pandas as pd
from sklearn.metrics import roc_auc_score

import conceptlearn as cl
from benchmarks import peers, planted, real
from benchmarks.measure import has, seconds, speedup, within


def run() -> None:
    if has("Rscript"):
        beside_c50()
    beside_fasterrisk()
    for make in (planted.nominal, planted.real):
        _planted(make.__name__, make(100_000), make(1_000_000), make(100_000, noise=0, seed=1))


def beside_c50() -> None:
    figures = []
    for name, frame in [*real.class_tables(), *real.risk_tables()]:
        learned, asked = real.split(frame)
        ours, model = _timed("rules", learned)
        accuracy = (model.predict(asked) == asked["label"]).mean()
        theirs, their_accuracy, their_size = peers.c50_rules(learned, asked)
        speedup(f"rules, {name}", ours, "C5.0", theirs)
        figures.append((ours, theirs, accuracy, their_accuracy, _size(model), their_size))
    _summarise("rules", "C5.0", 2, "accuracy", figures)


def beside_fasterrisk() -> None:
    if "FASTERRISK_PYTHON" not in os.environ:
        print("  FASTERRISK_PYTHON names no Python that has fasterrisk, so it is left out")
        return
    figures = []
    for name, frame in real.risk_tables():
        learned, asked = real.split(frame)
        ours, model = _timed("scorecard", learned)
        positive = model.classes[0]
        auc = roc_auc_score(asked["label"] == positive, model.probabilities(asked)[:, 0])
        theirs, their_auc, their_size = peers.fasterrisk_card(learned, asked, positive)
        speedup(f"scorecard, {name}", ours, "FasterRisk", theirs)
        figures.append((ours, theirs, auc, their_auc, _size(model), their_size))
    _summarise("scorecard", "FasterRisk", 10, "AUC", figures)


def _timed(learner: str, frame: pd.DataFrame) -> tuple[float, cl.Model]:
    models = []
    return seconds(lambda: models.append(cl.load(frame).learn(learner)), runs=2), models[0]


def _size(model: cl.Model) -> int:
    return sum(len(rule.conditions) for rule in model.rules)


def _summarise(learner: str, peer: str, goal: int, measure: str, figures: list[tuple]) -> None:
    ours, theirs, *quality = zip(*figures, strict=True)
    speedup(f"{learner}, geometric mean", geometric_mean(ours), peer, geometric_mean(theirs), goal)
    print(
        "    {} {:.3f} against {:.3f}; {:.0f} conditions against {:.0f}".format(
            measure, *map(mean, quality)
        )
    )


def _planted(kind: str, frame: pd.DataFrame, tenfold: pd.DataFrame, clean: pd.DataFrame) -> None:
    """The concept is three rules, of seven conditions in all."""
    for learner in ("rules", "scorecard"):
        ours, model = _timed(learner, frame)
        within(f"{learner}, 100,000 {kind} rows", ours, "s")
        if learner == "rules" and has("weka"):
            speedup("  the same", ours, *peers.weka_seconds("rules.JRip", frame, 15 * ours), 10)
        agreement = (model.predict(clean) == clean["label"]).mean()
        print(f"    {_size(model)} conditions; agrees with the concept on {agreement:.2%}")
        within("  ten times the rows", _timed(learner, tenfold)[0] / ours, "times as long", 12)
