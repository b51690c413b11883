"""A sufficient reason for each row: facts about it that bring any row to the same answer.

They are what the deciding rule asks for, and what keeps each earlier rule of another class out.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from conceptlearn.data.table import Array, Mask, Table, is_missing, same_rows
from conceptlearn.model.conditions import Compare, Missing, Not, OneOf, Test, opposite, simplified
from conceptlearn.model.decision_list import DecisionList
from conceptlearn.model.rules import Condition, Goal, Rule, holds

# Of the earlier rules, only this many with the most support are kept out.
RULES_COMPARED = 200


class Reason(NamedTuple):
    """`facts` are true of the rows, and `failed` are goals for the solver that are not."""

    rule: int
    facts: tuple[Condition, ...]
    failed: tuple[Goal, ...]
    rows: Array


def sufficient_reasons(model: DecisionList, table: Table) -> Iterator[Reason]:
    fired = model.deciding(table)
    by_support = sorted(range(len(model.rules)), key=lambda n: -model.rules[n].support)
    largest = sorted(by_support[:RULES_COMPARED])
    order = np.argsort(fired, kind="stable")
    numbers, starts = np.unique(fired[order], return_index=True)
    for number, rows in zip(numbers.tolist(), np.split(order, starts[1:]), strict=False):
        own = model.rules[number]
        earlier = [model.rules[n] for n in largest if n < number]
        rivals = [rule for rule in earlier if rule.outcome != own.outcome]
        # Where all have one class, the last rule's reason is that no other holds.
        rivals = rivals if own.conditions else rivals or earlier
        yield from _reasons(number, own, rivals, table, rows)


def _reasons(
    number: int, own: Rule, rivals: Sequence[Rule], table: Table, rows: Array
) -> Iterator[Reason]:
    cited = {condition: np.ones(len(rows), bool) for condition in own.conditions}
    sides = {test for test in own.conditions if not isinstance(test, Goal)}
    for rival in (rule for rule in rivals if not _is_other_branch(rule, sides)):
        _cite_a_failure(rival, cited, table, rows)
    positions = {test.attribute for test in cited if not isinstance(test, Goal)}
    cells = (table.columns[n].take(rows) for n in sorted(positions))
    kinds = [column if column.dtype.kind != "f" else is_missing(column) for column in cells]
    alike = same_rows([np.zeros(len(rows), int), *cited.values(), *kinds])
    order = np.argsort(alike, kind="stable")
    for places in np.split(order, np.flatnonzero(np.diff(alike[order])) + 1):
        used = [condition for condition, mask in cited.items() if mask[places[0]]]
        facts = [_fact(test, table, rows[places[0]]) for test in used if not isinstance(test, Goal)]
        goals = [goal for goal in used if isinstance(goal, Goal)]
        true = (*simplified(list(dict.fromkeys(facts))), *(g for g in goals if g in own.conditions))
        yield Reason(number, true, tuple(g for g in goals if g not in true), rows[places])


def _is_other_branch(rival: Rule, sides: set[Test]) -> bool:
    """Whether it plainly contradicts these tests, as any two leaves of a tree do."""
    for test in rival.conditions:
        if isinstance(test, Compare) and opposite(test) in sides:
            return True
        if (
            test.test if isinstance(test, Not) else None if isinstance(test, Goal) else Not(test)
        ) in sides:
            return True
    return False


def _cite_a_failure(rival: Rule, cited: dict[Condition, Mask], table: Table, rows: Array) -> None:
    """For each row, one condition of the rival that fails, unless what is cited shows one."""
    failures = {condition: ~holds(condition, table, rows) for condition in rival.conditions}
    open_rows = np.ones(len(rows), bool)
    for condition, fails in failures.items():
        for known, mask in cited.items():
            if _settles(known, condition, table):
                open_rows &= ~(fails & mask)
    # A fact about an attribute that is named anyway makes the shortest sentence.
    named = {test.attribute for test in cited if not isinstance(test, Goal)}
    for condition in sorted(failures, key=lambda own: getattr(own, "attribute", -1) not in named):
        if (chosen := open_rows & failures[condition]).any():
            cited[condition] = cited.get(condition, False) | chosen
            open_rows &= ~chosen


def _settles(known: Condition, other: Condition, table: Table) -> bool:
    """Whether the fact cited for one condition decides the other. A nominal fact is a value."""
    if isinstance(known, Goal) or isinstance(other, Goal):
        return known is other
    is_coded = table.schema.attributes[known.attribute].is_coded
    return known == other or (is_coded and known.attribute == other.attribute)


def _fact(test: Test, table: Table, row: int) -> Test:
    """What is true of the row, and decides the test: its value, or its side of the threshold."""
    position, inner = test.attribute, test.test if isinstance(test, Not) else test
    cell = table.columns[position][row : row + 1]
    if is_missing(cell)[0]:
        return Missing(position)
    if table.schema.attributes[position].is_coded:
        return OneOf(position, (int(cell[0]),))
    if isinstance(inner, Compare):
        return inner if inner.holds(cell)[0] else opposite(inner)
    return Not(Missing(position))
