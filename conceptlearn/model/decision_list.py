"""The decision list, from which every model of rules is printed, run and exported."""

import math
from abc import abstractmethod
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial

import numpy as np

from conceptlearn.data.schema import Schema
from conceptlearn.data.table import Array, Table, code_type, label_sums
from conceptlearn.errors import ConceptLearnError
from conceptlearn.logic.database import Database
from conceptlearn.logic.printing import brief
from conceptlearn.logic.terms import Term, join, struct
from conceptlearn.model.blocks import Block
from conceptlearn.model.clauses import predicate_name
from conceptlearn.model.conditions import Compare, OneOf, Test
from conceptlearn.model.listing import decision_list_lines
from conceptlearn.model.model import Model
from conceptlearn.model.rule_counts import count_lines
from conceptlearn.model.rule_graph import rule_graph
from conceptlearn.model.rule_text import plain_rule_lines, rule_blocks, rule_lines
from conceptlearn.model.rules import Condition, Goal, Rule, holds
from conceptlearn.model.saving import Origin, background_lines, schema_lines
from conceptlearn.model.shapes import Graph

# A rough estimate of how many passes over a column cost as much as sorting it.
SCANS_WORTH_A_SORT = 30
# A smoothed rule has this many more rows, with the classes of the whole table. Chosen default.
PRIOR_ROWS = 1
# Enough for a class that one row in a million has.
WEIGHT_DECIMALS = 8


class RuleModel(Model):
    """A model that prints, draws and is saved as its decision list."""

    @abstractmethod
    def decision_list(self) -> DecisionList: ...

    def lines(self, most_rules: int | None = None) -> Iterator[str]:
        return rule_lines(self.decision_list(), most_rules)

    def plain_lines(self) -> Iterator[str]:
        return plain_rule_lines(self.decision_list())

    def grounds(self, table: Table) -> dict[str, Array]:
        return {"rule": self.decision_list().deciding(table).astype(int) + 1}

    def blocks(self, most_rules: int) -> Iterator[Block]:
        return rule_blocks(self.decision_list(), most_rules)

    @property
    def picture_name(self) -> str | None:
        return "tree"

    def saved_lines(self, origin: Origin) -> Iterator[str]:
        rules = self.decision_list()
        yield from schema_lines(rules.schema)
        if rules.has_goals or rules.schema.has_derived:
            yield from background_lines(origin.database, but=(predicate_name(rules.schema), 2))
        yield ""
        yield from self._clause_lines(origin)

    def session_lines(self, origin: Origin) -> Iterable[str]:
        return super().session_lines(origin) if origin.options else self._clause_lines(origin)

    def _clause_lines(self, origin: Origin) -> Iterator[str]:
        yield from decision_list_lines(self.decision_list())
        yield from count_lines(self.decision_list(), origin.database)


@dataclass(eq=False)
class DecisionList(RuleModel):
    """The first rule whose conditions hold decides."""

    schema: Schema
    rules: Sequence[Rule] = field(repr=False)
    noun = "a decision list"

    @cached_property
    def has_goals(self) -> bool:
        return any(isinstance(c, Goal) for rule in self.rules for c in rule.conditions)

    @cached_property
    def reads(self) -> Collection[int]:
        return super().reads if self.has_goals else self._tested

    @cached_property
    def _tested(self) -> set[int]:
        conditions = (condition for rule in self.rules for condition in rule.conditions)
        return {test.attribute for test in conditions if not isinstance(test, Goal)}

    def decision_list(self) -> DecisionList:
        return self

    @property
    def rule_count(self) -> int:
        return len(self.rules)

    @property
    def is_tree(self) -> bool:
        """Only a tree leaves fallback clauses behind."""
        return 1 < sum(not rule.fallback for rule in self.rules) < len(self.rules)

    def graph(self, most_leaves: int | None = None) -> Graph:
        return rule_graph(self, most_leaves)

    def importance(self) -> Counter[int]:
        weight = super().importance()
        for rule in self.rules:
            tested = {test.attribute for test in rule.conditions if not isinstance(test, Goal)}
            weight.update(dict.fromkeys(tested, round(rule.support)))
        return weight

    def goals(self) -> list[tuple[Term, Term]]:
        conditions = (c for rule in self.rules for c in rule.conditions) if self.has_goals else ()
        return [(c.instance, struct("all", *c.goals)) for c in conditions if isinstance(c, Goal)]

    def with_nodes_listed(self) -> DecisionList:
        """For a language that has no taxonomy: each node as the values below it."""

        def parts(condition: Condition) -> Sequence[Condition]:
            if isinstance(condition, Goal) and condition.tests is not None:
                return condition.tests
            return [condition]

        if not self.has_goals:
            return self
        bodies = ([part for c in rule.conditions for part in parts(c)] for rule in self.rules)
        rules = [replace(r, conditions=tuple(b)) for r, b in zip(self.rules, bodies, strict=True)]
        return DecisionList(self.schema, rules)

    def moved_to(self, database: Database) -> DecisionList:
        if not self.has_goals:
            return self

        def moved(part: Condition) -> Condition:
            return replace(part, database=database) if isinstance(part, Goal) else part

        rules = [replace(r, conditions=tuple(map(moved, r.conditions))) for r in self.rules]
        return replace(self, rules=rules)

    def fired(self, table: Table) -> Array:
        """The rule that decides each row, or the number of rules if none does."""
        fired = np.full(len(table), len(self.rules), np.min_scalar_type(len(self.rules)))
        # Rules from a tree begin alike, so the rows that passed each condition are remembered.
        passed, previous = [_Rows(table, None)], tuple[Condition, ...]()
        for number, rule in enumerate(self.rules):
            if not rule.conditions:
                return np.minimum(fired, number)
            del passed[1 + _shared_start(previous, rule.conditions) :]
            for condition in rule.conditions[len(passed) - 1 :]:
                if not passed[-1]:
                    break
                passed.append(passed[-1].passing(condition))
            if passed[-1]:
                fired[passed[-1].rows] = np.minimum(fired[passed[-1].rows], number)
            previous = rule.conditions
        return fired

    def deciding(self, table: Table) -> Array:
        """Like `fired`, but every row must have its rule."""
        fired = self.fired(table)
        if fired.max(initial=0) == len(self.rules) and len(table):
            raise ConceptLearnError(
                f"no rule covers row {int(np.argmax(fired)) + 1}. End the model with a clause"
                " that has no conditions."
            )
        return fired

    def predict(self, table: Table) -> Array:
        return self._outcomes.take(self.deciding(table))

    def can_place(self, position: int, value: Term) -> bool:
        """A goal for the solver may make sense of any value."""
        return position not in self._tested

    @property
    def has_probabilities(self) -> bool:
        return self.outcomes.is_coded and not np.isnan(self._shares).any()

    def probabilities(self, table: Table) -> Array:
        if not self.outcomes.is_coded:
            return super().probabilities(table)
        fired = self.deciding(table)
        if len(lacking := fired[np.isnan(self._shares[:, 0])[fired]]):
            raise ConceptLearnError(
                f"rule {int(lacking.min()) + 1} has no counts, and so no probabilities: it was"
                " written by hand, or it or a rule before it was edited. Learn the model again, or"
                " count its rules on a table with refit."
            )
        shares: Array = self._shares[fired]
        return shares

    @cached_property
    def _shares(self) -> Array:
        """A row for each rule, which is NaN if it has no figures."""
        weights = np.zeros((len(self.rules), len(self.outcomes.values)))
        for row, rule in zip(weights, self.rules, strict=True):
            own = rule.weights or rule.counts
            row[: len(own)] = own
        with np.errstate(invalid="ignore"):
            return np.asarray(weights / weights.sum(axis=1, keepdims=True))

    def tally(self, table: Table) -> Array:
        return label_sums(table, self.fired(table), len(self.rules) + 1)

    def counted(self, table: Table, weights: Array | None = None) -> DecisionList:
        """The same rules, with their counts on these examples."""
        sums = partial(label_sums, table, self.fired(table), len(self.rules) + 1)
        return self.with_counts(sums(None if weights is None else weights > 0), sums(weights))

    def with_counts(self, counts: Array, weighed: Array) -> DecisionList:
        """Each has a row for each rule, and one more for the examples that none covers."""
        if not self.outcomes.is_coded:
            counts, weighed = counts[:, :1], weighed[:, :1]
        rules = []
        for rule, rows, own in zip(self.rules, counts.tolist(), weighed.tolist(), strict=False):
            own = own if any(own) else weighed.sum(axis=0).tolist()  # The prior, for lack of rows.
            rules.append(replace(rule, counts=tuple(rows), weights=() if own == rows else (*own,)))
        return DecisionList(self.schema, rules)

    def smoothed(self) -> DecisionList:
        """With each rule's probabilities shrunk toward those of all the rows: an m-estimate."""
        if not self.outcomes.is_coded:
            return self
        weights = np.array([rule.weights or rule.counts for rule in self.rules], float)
        weights[[not rule.support for rule in self.rules]] = 0
        prior = weights.sum(axis=0) / (weights.sum() or 1)
        shrunk = (weights + PRIOR_ROWS * prior).round(WEIGHT_DECIMALS).tolist()
        rules = [
            replace(rule, weights=tuple(own)) for rule, own in zip(self.rules, shrunk, strict=True)
        ]
        return replace(self, rules=rules)

    @cached_property
    def _outcomes(self) -> Array:
        return np.array([rule.outcome for rule in self.rules], code_type(self.outcomes))


def _shared_start(first: Sequence[Condition], second: Sequence[Condition]) -> int:
    shared = 0
    for one, other in zip(first, second, strict=False):
        if one is not other and one != other:
            break
        shared += 1
    return shared


class _Rows:
    """Some rows of a table, or all. After many lookups in one attribute, it gets an index."""

    def __init__(self, table: Table, rows: Array | None) -> None:
        self.table, self.rows = table, rows
        self._asked: dict[int, int] = {}
        self._sorted: dict[int, tuple[Array, Array]] = {}

    def __len__(self) -> int:
        return len(self.table if self.rows is None else self.rows)

    def passing(self, condition: Condition) -> _Rows:
        match condition:
            case OneOf(position, (value,)) | Compare(position, "=:=", value) if self._pays(
                position
            ):
                order, values = self._sorted[position]
                first, end = values.searchsorted([value, math.nextafter(value, math.inf)])
                places = order[first:end]
            case _:
                (places,) = holds(condition, self.table, self.rows).nonzero()
        return _Rows(self.table, places if self.rows is None else self.rows.take(places))

    def _pays(self, position: int) -> bool:
        self._asked[position] = self._asked.get(position, 0) + 1
        if self._asked[position] == SCANS_WORTH_A_SORT:
            column = self.table.columns[position][slice(None) if self.rows is None else self.rows]
            order = column.argsort(kind="stable")
            self._sorted[position] = order, column[order].astype(float)
        return position in self._sorted


def only_tests(model: DecisionList, language: str) -> Iterator[tuple[Rule, list[Test]]]:
    """Each rule with its tests. A goal is refused."""
    for number, rule in enumerate(model.rules, 1):
        tests = []
        for condition in rule.conditions:
            if isinstance(condition, Goal):
                raise ConceptLearnError(
                    f"rule {number} uses the goal {brief(join(',', condition.goals))}, which"
                    f" {language} cannot express. Export to Prolog."
                )
            tests.append(condition)
        yield rule, tests
