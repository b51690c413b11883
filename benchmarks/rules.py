"""Rules for three planted ones, of seven conditions in all."""

import pandas as pd

import conceptlearn as cl
from benchmarks import peers, planted
from benchmarks.measure import has, seconds, speedup, within


def run() -> None:
    for make in (planted.nominal, planted.real):
        _rules(make.__name__, make(100_000), make(1_000_000), make(100_000, noise=0, seed=1))


def _rules(kind: str, frame: pd.DataFrame, tenfold: pd.DataFrame, clean: pd.DataFrame) -> None:
    ours = seconds(lambda: cl.load(frame).learn("rules"), runs=2)
    if has("weka"):
        speedup(f"rules, {kind}", ours, *peers.weka_seconds("rules.JRip", frame, 15 * ours), 10)
    model = cl.load(frame).learn("rules")
    lengths = [len(rule.conditions) for rule in model.rules]
    agreement = (model.predict(clean) == clean["label"]).mean()
    print(f"    conditions in each rule {lengths}; agrees with the concept on {agreement:.2%}")
    within(
        "  ten times the rows",
        seconds(lambda: cl.load(tenfold).learn("rules"), runs=1) / ours,
        "times as long",
        12,
    )
