"""Every learner and operation, through Python and the command, on tiny, usual and tenfold inputs.

A cell has our seconds, and in brackets our speed as a multiple of the counterpart's. Each operation
also has itself on a tenth of the rows as a baseline. `python -m benchmarks.operations tree knn`
times only those learners.
"""

import random
import sys
import tempfile
import warnings
from collections.abc import Callable
from functools import partial
from pathlib import Path

from sklearn.model_selection import train_test_split

import conceptlearn as cl
from benchmarks import counterparts, planted
from benchmarks.logic import trains
from benchmarks.measure import COMMAND, peak_bytes, seconds, whole_process
from conceptlearn.registry import MODULES, find_learner

SIZES = (20, 1_000, 10_000)
OPERATIONS = "load learn predict explain save reload export evaluate report query"
QUERY = "example(_I, _), !, classify(_I, Class)"
WORTH_REPEATING = 0.5  # seconds
GROWTH_ALLOWED = 12
LEAST_TIME_JUDGED = 0.05

Times = dict[str, float | None]


# These are for textbook problems, and refuse large ones.
_BY_HAND = ("current_best", "ebg", "foil", "sequential_covering")
LEARNERS = tuple(name for name in MODULES if name not in _BY_HAND)


def run(learners=LEARNERS) -> None:
    warnings.simplefilter("ignore")
    _compile()
    print(f"  {'':29}", *(f"{name:>12}" for name in OPERATIONS.split()), "peak MB")
    superlinear = []
    with tempfile.TemporaryDirectory() as folder:
        for learner in learners:
            tasks = [Task(learner, rows, Path(folder)) for rows in SIZES]
            print(f"  {learner}, beside {tasks[0].peer_name}")
            for interface in (Task.in_python, Task.by_command):
                *_, usual, tenfold = (_row(task, interface) for task in tasks)
                superlinear += [f"{learner} {name}" for name in _superlinear(usual, tenfold)]
    print(
        f"  Over {GROWTH_ALLOWED} times as long on ten times the rows:", *superlinear, sep="\n    "
    )


class Task:
    """A learner, and a file of examples that suit it."""

    def __init__(self, learner: str, rows: int, folder: Path) -> None:
        self.learner, self.rows, self.options = learner, rows, {}
        self.saved, self.page = folder / "model.cl", folder / "page.html"
        self.peer = None if learner == "relational" else counterparts.counterpart(learner)
        self.peer_name = "nothing" if self.peer is None else type(self.peer).__name__
        self.language = "prolog" if self.peer is None else "sql"
        self.file = folder / f"{rows}.{'cl' if self.peer is None else 'csv'}"
        if self.peer is None:
            self.file.write_text("\n".join(trains(random.Random(0), count=rows)))
            return
        needs_clean_labels = find_learner(learner).incremental
        frame = (
            planted.conjunction(rows, 8, "real") if needs_clean_labels else planted.real(rows, 8)
        )
        self.options = {"target": "label"}
        if learner == "lwr":
            frame["label"], self.options["numeric"] = frame["a0"] * frame["a1"], "label"
        frame.to_csv(self.file, index=False)

    def in_python(self) -> tuple[Times, Times, float]:
        base = cl.load(self.file, **self.options)
        model = base.learn(self.learner)
        asked = self.file if self.peer is None else counterparts.read(self.file)[0]
        jobs = {
            "load": lambda: cl.load(self.file, **self.options),
            "learn": lambda: base.learn(self.learner),
            "predict": lambda: model.predict(asked),
            "explain": lambda: model.explain(asked),
            "save": lambda: model.save(self.saved),
            "reload": lambda: cl.load_model(self.saved),
            "export": lambda: model.export(self.language),
            "evaluate": lambda: base.evaluate(self.learner, holdout=0.25),
            "report": model.report,
            "query": lambda: list(base.query(QUERY)),
        }
        peer_jobs = {} if self.peer is None else self._peer_jobs()
        return _timed(jobs), _timed(peer_jobs), peak_bytes(jobs["learn"]) / 2**20

    def _peer_jobs(self) -> dict[str, Callable[[], object]]:
        x, y = counterparts.read(self.file)

        def evaluate() -> None:
            x_seen, x_unseen, y_seen, y_unseen = train_test_split(x, y, random_state=0)
            self.peer.fit(x_seen, y_seen).score(x_unseen, y_unseen)

        jobs = {
            "load": partial(counterparts.read, self.file),
            "learn": partial(self.peer.fit, x, y),
        }
        if predict := getattr(self.peer, "predict", getattr(self.peer, "score_samples", None)):
            jobs["predict"] = partial(predict, x)
        return jobs | ({"evaluate": evaluate} if find_learner(self.learner).supervised else {})

    def by_command(self) -> tuple[Times, Times, float]:
        """`predict`, `explain` and `export` include opening the saved model."""
        table = [self.file, *(f"--{name}={value}" for name, value in self.options.items())]
        learning = [*table, "--learner", self.learner]
        commands = {
            "load": ["describe", *table],
            "learn": ["learn", *learning],
            "save": ["learn", *learning, "-o", self.saved],
            "reload": ["query", self.saved, "true"],
            "predict": ["predict", self.saved, self.file],
            "explain": ["predict", self.saved, self.file, "--explain"],
            "export": ["export", self.saved, "--to", self.language],
            "evaluate": ["evaluate", *learning, "--holdout", 0.25],
            "report": ["report", *learning, "-o", self.page],
            "query": ["query", *table, f"learn({self.learner}), {QUERY}"],
        }
        runs = {name: whole_process(COMMAND, *arguments) for name, arguments in commands.items()}
        theirs = {}
        if self.peer is not None:
            script = [sys.executable, counterparts.__file__, self.learner, self.file]
            theirs["learn"] = whole_process(*script)[0]
        return {name: run and run[0] for name, run in runs.items()}, theirs, runs["learn"][1]


def _compile() -> None:
    """The suite `shapes` times a cold cache. Here the kernels are compiled beforehand."""
    frame = planted.real(400_000, 8)
    for learner in ("id3", "perceptron"):
        cl.load(frame).learn(learner).predict(frame)


def _timed(jobs: dict[str, Callable[[], object]]) -> Times:
    """None for an operation that the model refuses."""
    times = dict.fromkeys(jobs)
    for name, job in jobs.items():
        try:
            first = seconds(job, runs=1)
        except cl.ConceptLearnError:
            continue
        times[name] = min(first, seconds(job, runs=2)) if first < WORTH_REPEATING else first
    return times


def _row(task: Task, interface: Callable[[Task], tuple[Times, Times, float]]) -> Times:
    ours, theirs, megabytes = interface(task)

    def cell(name: str) -> str:
        if ours[name] is None:
            return "-"
        return f"{ours[name]:.3f}" + (
            f" ({theirs[name] / ours[name]:.3g})" if name in theirs else ""
        )

    cells = (f"{cell(name):>12}" for name in OPERATIONS.split())
    way = interface.__name__.replace("_", " ")
    print(f"    {way:12}{task.rows:10,} rows", *cells, f"{megabytes:7.1f}", flush=True)
    return ours


def _superlinear(usual: Times, tenfold: Times) -> list[str]:
    judged = (name for name in usual if usual[name] and (tenfold[name] or 0) > LEAST_TIME_JUDGED)
    growth = {name: tenfold[name] / usual[name] for name in judged}
    return [
        f"{name}: {times:.0f} times" for name, times in growth.items() if times > GROWTH_ALLOWED
    ]


if __name__ == "__main__":
    run(sys.argv[1:] or LEARNERS)
