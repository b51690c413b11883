"""A table of the examples, which knows nothing of any other instance."""

import math
from dataclasses import replace
from functools import cached_property

import numpy as np

from conceptlearn.data.schema import Attribute
from conceptlearn.data.table import Array, Table, ranks, same_rows
from conceptlearn.data.words import unlike
from conceptlearn.model.conditions import Compare, Missing, OneOf, Test
from conceptlearn.model.decision_list import DecisionList, RuleModel
from conceptlearn.model.learner import Learner, NoOptions, Problem
from conceptlearn.model.rules import Rule


class Rote(RuleModel):
    """Equal examples that disagree take their commonest class."""

    noun = "a table of examples"

    def __init__(self, examples: Table) -> None:
        self.schema, self.examples = examples.schema, examples
        self.kinds = ranks(same_rows(examples.columns))
        alike = same_rows([self.kinds, examples.labels])
        _, first, uses = np.unique(alike, return_index=True, return_counts=True)
        ranked = first[np.lexsort((first, -uses))]
        self.rows = np.sort(ranked[np.unique(self.kinds[ranked], return_index=True)[1]])
        self.known = examples.take(self.rows)

    @cached_property
    def outcomes(self) -> Attribute:
        target = self.schema.target
        return target.extended([unlike("unknown", target.values)])

    def predict(self, table: Table) -> Array:
        kinds = same_rows(self.known.followed_by(table).columns)
        known, asked = np.split(ranks(kinds), [len(self.known)])
        answers = np.full(len(kinds), len(self.outcomes.values))
        answers[known] = self.known.labels
        return answers.take(asked)

    def decision_list(self) -> DecisionList:
        return self._decision_list

    @cached_property
    def _decision_list(self) -> DecisionList:
        counts = np.zeros((len(self.rows), len(self.outcomes.values)))
        np.add.at(counts, (self.kinds, self.examples.labels - 1), 1)
        columns = enumerate(column.tolist() for column in self.known.columns)
        tests = zip(*([self._test(n, cell) for cell in cells] for n, cells in columns), strict=True)
        own_counts = map(tuple, counts[self.kinds[self.rows]].tolist())
        rules = map(Rule, tests, self.known.labels.tolist(), own_counts, strict=False)
        unknown = Rule((), len(self.outcomes.values), fallback=True)
        return DecisionList(replace(self.schema, target=self.outcomes), [*rules, unknown])

    def _test(self, position: int, cell: float) -> Test:
        if self.schema.attributes[position].is_coded:
            return OneOf(position, (int(cell),)) if cell else Missing(position)
        return Missing(position) if math.isnan(cell) else Compare(position, "=:=", cell)


def _learn(problem: Problem, _: NoOptions) -> Rote:
    if len(problem.table):
        problem.need_classes("rote")
    return Rote(problem.table)


rote = Learner(
    "The examples themselves. Any other instance is unknown.", NoOptions, _learn, incremental=True
)
