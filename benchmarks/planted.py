"""Tables whose class follows a known concept, with some labels flipped."""

import numpy as np
import pandas as pd

VALUES = np.array(["north", "east", "south", "west"])


def nominal(rows: int, columns: int = 20, noise: float = 0.05, seed: int = 0) -> pd.DataFrame:
    """Three rules of two or three conditions each, over categorical columns."""
    random = np.random.default_rng(seed)
    x = random.integers(len(VALUES), size=(columns, rows), dtype=np.int8)
    concept = (
        (x[0] == 0) & (x[1] == 1)
        | (x[2] == 2) & (x[3] == 3) & (x[4] == 0)
        | (x[5] == 1) & (x[6] == 2)
    )
    table = {f"a{n}": pd.Categorical.from_codes(codes, VALUES) for n, codes in enumerate(x)}
    return _labelled(table, concept ^ (random.random(rows) < noise))


def real(rows: int, columns: int = 20, noise: float = 0.05, seed: int = 0) -> pd.DataFrame:
    """Three boxes in the unit cube."""
    random = np.random.default_rng(seed)
    x = random.random((columns, rows))
    concept = (
        (x[0] > 0.7) & (x[1] < 0.4)
        | (x[2] > 0.5) & (x[3] > 0.6) & (x[4] < 0.5)
        | (x[5] < 0.2) & (x[6] > 0.5)
    )
    return _labelled(
        {f"a{n}": values for n, values in enumerate(x)}, concept ^ (random.random(rows) < noise)
    )


def conjunction(rows: int, columns: int, kind: str) -> pd.DataFrame:
    """One rule of four conditions, without noise."""
    frame = {"nominal": nominal, "real": real}[kind](rows, columns).drop(columns="label")
    first = frame.iloc[:, :4]
    tests = first.isin(["north"]) if kind == "nominal" else first > 0.4
    return _labelled(dict(frame.items()), tests.all(axis=1).to_numpy())


def _labelled(table: dict[str, object], positive: np.ndarray) -> pd.DataFrame:
    return pd.DataFrame(
        table | {"label": pd.Categorical.from_codes(positive.astype(np.int8), ["no", "yes"])}
    )
