"""Small random tables, with rows to ask about that the training rows do not show."""

from dataclasses import dataclass
from random import Random

import polars as pl
from hypothesis import strategies as st

AWKWARD_NAMES = ("length", "class", "is", "value", "a b", "a-b", "missing", "cell", "Größe")
AWKWARD_VALUES = ("O'Hara", "None", "NA", "no", "01", "Größe", ">50K", "a\\b", "_", "x, y")
PLAIN_VALUES = ("red", "green", "blue", "grey")
RANKS = ("low", "medium", "high", "extreme")
NUMBERS = (-2.5, 0.0, 1e-6, 3e-6, 1.0, 2.0, 1e9)


def literal(value):
    """A value in Prolog's syntax. None is a missing value."""
    if isinstance(value, str):
        return "'" + value.replace("\\", "\\\\").replace("'", "\\'") + "'"
    return "(?)" if value is None else f"{value:.17e}"


def instance(row):
    return f"row({', '.join(map(literal, row))})"


@dataclass(frozen=True)
class Table:
    """`kinds` maps each column's name to open, closed, ordered or numeric."""

    kinds: dict
    values: tuple
    rows: list
    labels: list
    new_rows: list

    @property
    def text(self):
        domains = {
            "closed": f"[{', '.join(map(literal, self.values))}]",
            "ordered": f"ordered([{', '.join(RANKS)}])",
            "numeric": "numeric",
        }
        lines = [f"concept({instance(self.kinds)}).", "target(label)."]
        for name, kind in self.kinds.items():
            if kind in domains:
                lines.append(f"attribute({literal(name)}, {domains[kind]}).")
        for row, label in zip(self.rows, self.labels, strict=True):
            lines.append(f"example({instance(row)}, {literal(label)}).")
        return "\n".join(lines) + "\n"

    def _repr_pretty_(self, printer, _):
        printer.text(f"{self.text}% new rows: {self.new_rows}")

    @property
    def all_rows(self):
        return self.rows + self.new_rows

    def frame(self, rows):
        types = {n: pl.Float64 if k == "numeric" else pl.String for n, k in self.kinds.items()}
        return pl.DataFrame(rows, schema=types, orient="row")


def random_table(random, awkward=False):
    names = random.sample(AWKWARD_NAMES if awkward else "abcd", random.randint(1, 4))
    kinds = {name: random.choice(["open", "closed", "ordered", "numeric"]) for name in names}
    values = tuple(random.sample(AWKWARD_VALUES, 4)) if awkward else PLAIN_VALUES
    classes = random.sample(AWKWARD_VALUES if awkward else "pqrstuv", random.choice([2, 2, 3, 7]))
    pools = {"open": values, "closed": values, "ordered": RANKS, "numeric": NUMBERS}
    unseen = {"open": ["unheard of"], "numeric": [-9.0, 2e-6, 0.5, 1.5, 1e12]}
    old, new = [], []
    for kind in kinds.values():
        shown = random.sample(pools[kind], random.randint(1, len(pools[kind])))
        old.append(shown + random.choice([[], [None]]))
        new.append([*pools[kind], *unseen.get(kind, []), None])
    rows = [tuple(map(random.choice, old)) for _ in range(random.randint(1, 30))]
    new_rows = [tuple(map(random.choice, new)) for _ in range(20)]
    return Table(kinds, values, rows, [random.choice(classes) for _ in rows], new_rows)


def tables(awkward=False):
    return st.randoms(use_true_random=True).map(lambda random: random_table(random, awkward))


def planted(concept, size=400, noise=0.0, seed=0):
    """A frame with the names a, b and c, the numbers x and y, and `concept(row)` as its label."""
    random = Random(seed)
    rows = [
        {name: random.choice(PLAIN_VALUES) for name in "abc"}
        | {name: random.randrange(100) for name in "xy"}
        for _ in range(size)
    ]
    labels = [concept(row) for row in rows]
    noisy = [random.choice(labels) if random.random() < noise else label for label in labels]
    return pl.DataFrame(rows).with_columns(label=pl.Series(noisy))


def two_rules(row):
    return "p" if (row["a"], row["b"]) == ("red", "blue") or row["x"] >= 70 else "q"


def listed(model):
    return [(rule.conditions, rule.label, rule.support) for rule in model.rules]


def grounds(model, frame):
    """The number of the rule that decides each row, or its points."""
    return model.learned.model.grounds(model.code(frame))
