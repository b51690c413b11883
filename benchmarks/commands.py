"""Every command that takes a table, for a learner of each family, on real tables."""

import tempfile
from pathlib import Path

from benchmarks.measure import COMMAND, whole_process
from benchmarks.real import class_tables, risk_tables

TABLES = ("Caravan", "magic")
LEARNERS = ("rules", "scorecard", "tree", "forest", "naive_bayes", "knn", "kmeans")


def _jobs(table: Path, learner: str, folder: Path) -> dict[str, list[object]]:
    model, learning = folder / "model.cl", [table, "--learner", learner]
    return {
        "learn": ["learn", *learning, "-o", model],
        "predict": ["predict", model, table],
        "explain": ["predict", model, table, "--explain"],
        "score": ["evaluate", table, "--model", model],
        "evaluate": ["evaluate", *learning],
        "report": ["report", *learning, "-o", folder / "page.html"],
        "export": ["export", model, "--to", "sql"],
        "compare": ["compare", model, model],
    }


def run() -> None:
    frames = {name: frame for name, frame in (*class_tables(), *risk_tables()) if name in TABLES}
    with tempfile.TemporaryDirectory() as folder:
        table = Path(folder, "table.csv")
        for name, frame in frames.items():
            frame.to_csv(table, index=False)
            print(f"  {name}: {len(frame):,} rows of {len(frame.columns)} columns, in seconds")
            print(f"  {'':12}", *(f"{job:>8}" for job in _jobs(table, "", table)))
            for learner in LEARNERS:
                jobs = _jobs(table, learner, Path(folder)).values()
                results = [whole_process(COMMAND, *job) for job in jobs]
                cells = (f"{own[0]:8.2f}" if own else f"{'-':>8}" for own in results)
                print(f"  {learner:12}", *cells, flush=True)
