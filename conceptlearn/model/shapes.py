"""What a model shows in a picture, before anything is laid out or drawn."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple

from conceptlearn.data.table import Array, Table


class Box(NamedTuple):
    lines: list[str]
    color: int | None = None


class Arrow(NamedTuple):
    source: int
    target: int
    label: str = ""


@dataclass
class Graph:
    boxes: list[Box] = field(default_factory=list)
    arrows: list[Arrow] = field(default_factory=list)
    title: str = "model"

    def add(self, box: Box, parent: int | None = None, label: str = "") -> int:
        self.boxes.append(box)
        if parent is not None:
            self.arrows.append(Arrow(parent, len(self.boxes) - 1, label))
        return len(self.boxes) - 1


class Dendrogram(NamedTuple):
    """`merges` has SciPy's form. `clusters` has the cluster of each node that lies within one."""

    merges: Array
    clusters: list[int]
    label: Callable[[int], str]


class Outline(NamedTuple):
    """A rectangle over two attributes, by its ends on each."""

    name: str
    across: list[float]
    up: list[float]


class Margin(NamedTuple):
    """The rows of the support vectors, and the score, which is 1 or -1 at the margin's edges.

    A model with several boundaries has no score.
    """

    support: Array
    score: Callable[[Table], Array] | None


class Bars(NamedTuple):
    """A labelled number for each bar, and the colour of each."""

    title: str
    labels: list[str]
    lengths: list[int]
    colors: list[int]
