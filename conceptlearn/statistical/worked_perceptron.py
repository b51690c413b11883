"""The perceptron worked out: each example's score, and the weights after each mistake."""

from collections.abc import Iterator, Sequence

import numpy as np

from conceptlearn.data.table import Array
from conceptlearn.model.blocks import Block, Grid, Heading, Math, Question, Span, paragraph
from conceptlearn.statistical.working import number, numbers


def training_rule(names: Sequence[str], rate: float, start: Array) -> Iterator[Block]:
    yield Heading("Start")
    yield paragraph(
        f"x is ({', '.join(names)}), and the target t is 1 or -1. The score is ",
        Math("w.x + b", r"w \cdot x + b"),
        ". A score that is 0, or differs from t in sign, is a mistake. It adds ",
        Math("r t x", r"r\,t\,x"),
        " to w and ",
        Math("r t", r"r\,t"),
        f" to b, with the rate r = {number(rate)}.",
    )
    yield paragraph(f"w = {_vector(start[:-1])} and b = {number(start[-1])}.")


def epoch_tables(
    label: str, points: Array, signs: Array, order: Array, times: Array, vectors: Array, epochs: int
) -> Iterator[Block]:
    """`times` counts the examples before each mistake. `vectors` begins with the start."""
    size = len(order)
    for epoch in range(epochs):
        yield Heading(f"Epoch {epoch + 1}, for {label}")
        rows: list[list[Span]] = [["example", "x", "t", "score", "new w", "new b"]]
        wrong, reasons = list[str](), {}
        for time, row in enumerate(order, epoch * size):
            before, after = np.searchsorted(times, [time, time + 1])
            score = number(vectors[before, :-1] @ points[row] + vectors[before, -1])
            change = ["", ""]
            if after > before:
                change = [_vector(vectors[after, :-1]), number(vectors[after, -1])]
                wrong.append(str(row + 1))
            if not wrong:
                reasons[str(row + 1)] = f"its score, {score}, has the sign of its target"
            elif wrong[0] == str(row + 1):
                reasons["none"] = f"example {row + 1} is a mistake, with the score {score}"
            else:
                reasons[str(row + 1)] = f"example {wrong[0]} comes before it, and is a mistake"
            rows.append([str(row + 1), _vector(points[row]), number(signs[row]), score, *change])
        if epoch:
            yield Question(
                "Which example is the first mistake, or none?", wrong[:1] or ["none"], reasons
            )
        yield Grid(rows)
        if not wrong:
            yield paragraph("There was no mistake, so the training ends.")
    if wrong:
        yield paragraph("That was the last epoch that is allowed.")


def _vector(values: Array) -> str:
    return f"({', '.join(numbers(values))})"
