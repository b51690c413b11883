"""Every learner and operation, in seconds, on tiny, usual and tenfold tables.

The baseline of each figure is the same operation on a tenth of the rows.
"""

import tempfile
import warnings
from collections.abc import Callable
from pathlib import Path

import pandas as pd

import conceptlearn as cl
from benchmarks import planted
from benchmarks.measure import COMMAND, output, peak_bytes, seconds, within
from conceptlearn.learners.registry import MODULES

SIZES = (20, 1_000, 10_000)
OPERATIONS = (
    "load",
    "learn",
    "predict",
    "explain",
    "save",
    "reload",
    "export",
    "query",
    "evaluate",
    "report",
    "command",
)
# `relational` has a suite of its own, and these others need a concept without noise.
CONCEPTS = (
    "find_s",
    "specific_to_general",
    "general_to_specific",
    "candidate_elimination",
    "disjunctive",
)


def run() -> None:
    warnings.simplefilter("ignore")
    with tempfile.TemporaryDirectory() as folder:
        _report(Path(folder))
        print(f"  {'':24}{'rows':>7}", *(f"{name:>8}" for name in OPERATIONS), " peak MB")
        for learner in (name for name in MODULES if name != "relational"):
            for rows in SIZES:
                print(f"  {learner:24}{rows:7,}", *_row(learner, rows, Path(folder)), flush=True)


def _report(folder: Path) -> None:
    planted.nominal(100_000).to_csv(table := folder / "table.csv", index=False)
    learning = seconds(lambda: output(COMMAND, "learn", table), runs=2)
    reporting = seconds(
        lambda: output(COMMAND, "report", table, "-o", folder / "page.html"), runs=2
    )
    within("a report on 100,000 rows", reporting - learning, "s beyond the learning", 3)


def _table(learner: str, rows: int) -> pd.DataFrame:
    frame = planted.conjunction(rows, 8, "real") if learner in CONCEPTS else planted.real(rows, 8)
    return frame.assign(label=frame["a0"] * frame["a1"]) if learner == "lwr" else frame


def _row(learner: str, rows: int, folder: Path) -> list[str]:
    frame, table, saved = _table(learner, rows), folder / "table.csv", folder / "model.cl"
    frame.to_csv(table, index=False)
    options = {"target": "label"} | ({"numeric": "label"} if learner == "lwr" else {})
    flags = [f"--{name}={value}" for name, value in options.items()]
    base = cl.load(table, **options)
    model = base.learn(learner)
    jobs = [
        lambda: cl.load(table, **options),
        lambda: base.learn(learner),
        lambda: model.predict(frame),
        lambda: model.explain(frame[:20]),
        lambda: model.save(saved),
        lambda: cl.load_model(saved),
        lambda: model.export("sql"),
        lambda: next(base.query("example(_I, _), classify(_I, Class)")),
        lambda: base.evaluate(learner, holdout=0.25),
        lambda: model.report(),
        lambda: output(COMMAND, "learn", table, "--learner", learner, *flags),
    ]
    return [*map(_timed, jobs), f"{peak_bytes(jobs[1]) / 2**20:8.1f}"]


def _timed(job: Callable[[], object]) -> str:
    """A dash stands for an operation that the model refuses."""
    try:
        return f"{seconds(job, runs=1):8.3f}"
    except cl.ConceptLearnError:
        return f"{'-':>8}"
