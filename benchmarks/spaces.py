"""Version spaces: many examples, a huge G, and classifying in bulk."""

from itertools import islice

import numpy as np
import pandas as pd

import conceptlearn as cl
from benchmarks import peers, planted
from benchmarks.measure import peak_bytes, resident_megabytes, seconds, speedup, within


def run() -> None:
    _many_examples()
    within("Haussler, 200 attributes: learn, count, vote, list 1,000", seconds(haussler), "s", 1)
    within("its whole process", resident_megabytes("benchmarks.spaces", "haussler()"), "MB", 200)
    _listing()
    space = cl.load(_one_positive(40, 1_000, 0.25)).learn("candidate_elimination")
    asked = _one_positive(40, 100_000, 0.1).drop(columns="label")
    within("classify 100,000 against 1,000 negatives", seconds(lambda: space.predict(asked)), "s")


def _learn(frame: pd.DataFrame) -> None:
    space = cl.load(frame).learn("candidate_elimination")
    list(space.specific), list(space.general)


def _many_examples() -> None:
    for kind in ("nominal", "real"):
        large, small = (planted.conjunction(rows, 50, kind) for rows in (1_000_000, 100_000))
        ours, peer = (
            seconds(lambda f=large: _learn(f)),
            seconds(lambda f=large: peers.lightgbm_tree(f)),
        )
        speedup(f"1,000,000 by 50, {kind}", ours, "LightGBM", peer, 3)
        within("  time", ours / seconds(lambda f=small: _learn(f)), "times that of a tenth")
        memory = peak_bytes(lambda f=large: _learn(f)) / peak_bytes(lambda f=small: _learn(f))
        within("  memory", memory, "times that of a tenth")


def haussler(attributes: int = 200) -> None:
    """Each negative differs from the one positive in its own two attributes."""
    rows = np.vstack([np.ones(attributes), 1 - np.repeat(np.eye(attributes // 2), 2, axis=1)])
    space = cl.load(_frame(rows > 0)).learn("candidate_elimination")
    space.count(), space.vote(["f"] + ["t"] * (attributes - 1))
    list(map(str, islice(space.general, 1_000)))


def _frame(rows: np.ndarray) -> pd.DataFrame:
    frame = pd.DataFrame(np.where(rows, "t", "f")).add_prefix("a")
    return frame.assign(label=["yes"] + ["no"] * (len(rows) - 1))


def _one_positive(attributes: int, negatives: int, differing: float) -> pd.DataFrame:
    rows = np.random.default_rng(negatives).random((negatives + 1, attributes)) > differing
    rows[0] = True
    rows[1:, 0] &= ~rows[1:].all(axis=1)
    return _frame(rows)


def _listing() -> None:
    frame = _one_positive(32, 50, 0.25)
    space = cl.load(frame).learn("candidate_elimination")
    members = sum(1 for _ in space.general)
    ours = seconds(lambda: sum(1 for _ in space.general))
    within(f"listing a G of {members:,}", members / ours / 1e6, "million a second")
    spent, seen = peers.textbook_update(frame, give_up_after=110 * ours)
    speedup("listing G", ours, f"the textbook update, stopped at negative {seen} of 50", spent, 100)
