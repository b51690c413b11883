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
    _listing_other_shapes()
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
    return _labelled(pd.DataFrame(np.where(rows, "t", "f")))


def _labelled(frame: pd.DataFrame) -> pd.DataFrame:
    return frame.add_prefix("a").assign(label=["yes"] + ["no"] * (len(frame) - 1))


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


def _listing_other_shapes() -> None:
    numbers = np.random.default_rng(0).normal(size=(61, 6)).round(3)
    numbers[0] = 0
    shapes = {
        "100 attributes, 30 far negatives": (_one_positive(100, 30, 0.7), 100_000),
        "60 attributes, 40 near negatives": (_one_positive(60, 40, 0.08), 100_000),
        "40 attributes, 1,000 negatives": (_one_positive(40, 1_000, 0.25), 30_000),
        "6 numbers, 60 negatives": (_labelled(pd.DataFrame(numbers)), 3_000),
    }
    for name, (frame, most) in shapes.items():
        general = cl.load(frame).learn("candidate_elimination").general
        members = sum(1 for _ in islice(general, most))
        spent = seconds(lambda g=general, n=members: sum(1 for _ in islice(g, n)))
        within(f"listing {members:,} of G, {name}", members / spent / 1e6, "million a second")
