"""A scorecard: clauses that are each worth whole points, which add up.

A class's score is its base, plus the unit times its total of points. The probabilities are the
softmax of the scores. For a numeric target, the one score is the answer.
"""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import compress
from typing import NoReturn

import numpy as np

from conceptlearn.data.schema import Schema
from conceptlearn.data.table import Array, Mask, Table, label_sums
from conceptlearn.errors import ConceptLearnError
from conceptlearn.logic.database import Database
from conceptlearn.logic.printing import plain_text
from conceptlearn.logic.terms import String, Struct, Term, make_clause, struct
from conceptlearn.model.blocks import Block
from conceptlearn.model.clauses import condition_goals
from conceptlearn.model.decision_list import DecisionList
from conceptlearn.model.goals import GoalWriter
from conceptlearn.model.model import Model
from conceptlearn.model.plain import plain_conjunction
from conceptlearn.model.rules import Goal, Rule, holds
from conceptlearn.model.saving import Origin, background_lines, schema_lines
from conceptlearn.model.scorecard_text import (
    plain_scorecard_lines,
    scorecard_blocks,
    scorecard_clause_lines,
    scorecard_lines,
)
from conceptlearn.model.shapes import Bars
from conceptlearn.model.wording import conditions_text


@dataclass(eq=False)
class Scorecard(Model):
    """Each rule's outcome is the class that gets its `points`, or 1 for a numeric target.

    `costs` has the cost of an error in each class, or is empty if they are all alike.
    """

    schema: Schema
    rules: Sequence[Rule] = field(repr=False)
    points: Sequence[int]
    bases: Sequence[float]
    unit: float
    costs: Sequence[float] = ()
    noun = "a scorecard"

    @property
    def scorecard(self) -> Scorecard:
        return self

    @cached_property
    def bodies(self) -> DecisionList:
        """Its rules, for what depends only on their conditions. Their order means nothing."""
        return DecisionList(self.schema, self.rules)

    @cached_property
    def scored(self) -> list[int]:
        """The codes of the classes that get points."""
        return sorted({int(rule.outcome) for rule in self.rules})

    def name_of(self, code: float) -> Term:
        """A class, or a numeric target's own name."""
        return self.outcomes.term_of(code) if self.outcomes.is_coded else self.outcomes.name

    @property
    def reads(self) -> Collection[int]:
        return self.bodies.reads

    def can_place(self, position: int, value: Term) -> bool:
        return self.bodies.can_place(position, value)

    def goals(self) -> list[tuple[Term, Term]]:
        return self.bodies.goals()

    def moved_to(self, database: Database) -> Scorecard:
        return replace(self, rules=self.bodies.moved_to(database).rules)

    def with_nodes_listed(self) -> Scorecard:
        return replace(self, rules=self.bodies.with_nodes_listed().rules)

    def decision_list(self) -> NoReturn:
        raise ConceptLearnError(
            "a scorecard adds up all its rules, so it is no list in which the first decides."
            " For such a list, use describe-model (describe_model in a query)."
        )

    def totals(self, table: Table) -> Array:
        """The points of each row, with a column for each class."""
        totals = np.zeros((len(self.bases), len(table)), np.int64)
        for rule, points in zip(self.rules, self.points, strict=True):
            totals[int(rule.outcome) - 1] += points * fires(rule, table)
        return totals.T

    def scores_for(self, totals: Array) -> Array:
        return np.asarray(self.bases + self.unit * totals)

    def probabilities_for(self, totals: Array) -> Array:
        return softmax(self.scores_for(totals))

    def answers_for(self, totals: Array) -> Array:
        """The number, or the class whose omission would cost most. A tie goes to the first."""
        scores = self.scores_for(totals)
        if not self.outcomes.is_coded:
            return np.asarray(scores[:, 0])
        with np.errstate(divide="ignore"):
            return np.asarray((scores + np.log(self.costs or 1)).argmax(axis=1) + 1)

    def predict(self, table: Table) -> Array:
        return self.answers_for(self.totals(table))

    def probabilities(self, table: Table) -> Array:
        if not self.outcomes.is_coded:
            return super().probabilities(table)
        return self.probabilities_for(self.totals(table))

    def tally(self, table: Table) -> Array:
        """A row for each rule, and the last for all the examples."""
        masks = [*(fires(rule, table) for rule in self.rules), np.ones(len(table), bool)]
        return np.array([label_sums(table, mask.view(np.uint8), 2)[1] for mask in masks])

    def grounds(self, table: Table) -> dict[str, Array]:
        totals = self.totals(table)
        if len(self.scored) <= 1:
            return {"points": totals.sum(axis=1)}
        return {f"points_{plain_text(self.name_of(c))}": totals[:, c - 1] for c in self.scored}

    def reasons(self, table: Table) -> Iterator[list[Struct]]:
        """The clauses that fire, with the weightiest first."""
        order = sorted(range(len(self.rules)), key=lambda n: -abs(self.points[n]))
        terms = [struct("points", *self._reason(n)) for n in order]
        fired = np.array([fires(self.rules[n], table) for n in order], bool)
        for row in fired.reshape(len(order), len(table)).T.tolist():
            yield list(compress(terms, row)) or [struct("points", 0)]

    def _reason(self, number: int) -> tuple[Term, int, Term]:
        rule = self.rules[number]
        text = conditions_text(self.schema, rule.conditions)
        return self.name_of(rule.outcome), self.points[number], String(text)

    def clauses(self) -> Iterator[Term]:
        for rule, points in zip(self.rules, self.points, strict=True):
            writer = GoalWriter(self.schema)
            head = struct("points", writer.instance, self.name_of(rule.outcome), points)
            yield make_clause(head, condition_goals(writer, rule.conditions))

    def lines(self, most_rules: int | None = None) -> Iterator[str]:
        return scorecard_lines(self)

    def plain_lines(self) -> Iterator[str]:
        return plain_scorecard_lines(self)

    def blocks(self, most_rules: int) -> Iterator[Block]:
        return scorecard_blocks(self)

    @property
    def picture_name(self) -> str:
        return "scorecard"

    def picture(self, most_leaves: int) -> Bars:
        names = [plain_text(self.name_of(rule.outcome)) for rule in self.rules]
        labels = [plain_conjunction(self.schema, rule.conditions) for rule in self.rules]
        if len(self.scored) > 1:
            labels = [f"{name}: {label}" for name, label in zip(names, labels, strict=True)]
            return Bars(
                "points", labels, list(self.points), [int(r.outcome) - 1 for r in self.rules]
            )
        title = f"points for {names[0]}" if names else "points"
        return Bars(title, labels, list(self.points), [int(n > 0) for n in self.points])

    def importance(self) -> Counter[int]:
        weight = super().importance()
        for rule, points in zip(self.rules, self.points, strict=True):
            tested = {test.attribute for test in rule.conditions if not isinstance(test, Goal)}
            weight.update(dict.fromkeys(tested, abs(points) * max(round(rule.support), 1)))
        return weight

    def saved_lines(self, origin: Origin) -> Iterator[str]:
        yield from schema_lines(self.schema)
        if self.bodies.has_goals or self.schema.has_derived:
            yield from background_lines(origin.database, but=("points", 3))
        yield ""
        yield from scorecard_clause_lines(self)

    def session_lines(self, origin: Origin) -> Iterable[str]:
        return super().session_lines(origin) if origin.options else scorecard_clause_lines(self)


def fires(rule: Rule, table: Table) -> Mask:
    fired = np.ones(len(table), bool)
    for condition in rule.conditions:
        fired &= holds(condition, table)
    return fired


def softmax(scores: Array) -> Array:
    powers = np.exp(scores - scores.max(axis=1, keepdims=True))
    return np.asarray(powers / powers.sum(axis=1, keepdims=True))
