"""Rules, and their conditions: tests on attributes, and goals for the solver."""

from dataclasses import dataclass

import numpy as np

from conceptlearn.data.schema import tidy_number
from conceptlearn.data.table import Array, Mask, Table
from conceptlearn.logic import control
from conceptlearn.logic.database import Database
from conceptlearn.logic.terms import Term, Var, join, substitute
from conceptlearn.model.conditions import Test


@dataclass(frozen=True, eq=False)
class Goal:
    """A condition that the solver decides. `tests` say the same, where its nodes can be listed."""

    instance: Var
    goals: list[Term]
    names: dict[Var, str]
    database: Database
    tests: tuple[Test, ...] | None = None

    def about(self, instance: Term) -> Term:
        return substitute(join(",", self.goals), lambda v: instance if v is self.instance else v)

    def is_true_of(self, instance: Term) -> bool:
        return control.holds(self.database, self.about(instance))


type Condition = Test | Goal


@dataclass(frozen=True, slots=True)
class Rule:
    """`counts` holds, for each class, the examples that this rule was the first to cover.

    For a numeric target it holds just their number. A fallback is for what no example was like.
    Where the counts do not give the probabilities, `weights` has the weight of each class.
    """

    conditions: tuple[Condition, ...]
    outcome: float
    counts: tuple[float, ...] = ()
    fallback: bool = False
    weights: tuple[float, ...] = ()

    @property
    def support(self) -> float:
        return tidy_number(sum(self.counts))

    @property
    def correct(self) -> float:
        return tidy_number(self.counts[int(self.outcome) - 1] if self.counts[1:] else self.support)


def holds(condition: Condition, table: Table, rows: Array | None = None) -> Mask:
    if isinstance(condition, Goal):
        asked = range(len(table)) if rows is None else rows
        return np.fromiter((condition.is_true_of(table.instance(row)) for row in asked), bool)
    column = table.columns[condition.attribute]
    return condition.holds(column if rows is None else column.take(rows))
