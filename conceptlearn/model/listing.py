"""Clauses as text: a decision list with the figures of each rule beside it."""

from collections.abc import Iterator, Mapping
from functools import cache
from itertools import groupby
from typing import TYPE_CHECKING

from conceptlearn.data.schema import Schema
from conceptlearn.logic.database import Database
from conceptlearn.logic.operators import ARGUMENT_PRIORITY
from conceptlearn.logic.printing import READABLE, Style, name_variables, show
from conceptlearn.logic.syntax import Sentence
from conceptlearn.logic.terms import Indicator, Term, Var, split_clause, struct
from conceptlearn.model.clauses import condition_goals, predicate_name
from conceptlearn.model.figures import figures, rare_class
from conceptlearn.model.goals import GoalWriter
from conceptlearn.model.rules import Condition, Goal, Rule

if TYPE_CHECKING:
    from conceptlearn.model.decision_list import DecisionList

# These leave room for a comment beside the last line.
CLAUSE_WIDTH = 85
BODY_WIDTH = 76


def clause_text(
    clause: Term, names: Mapping[Var, str] | None = None, style: Style = READABLE
) -> str:
    names = name_variables(clause, names)
    head, body = split_clause(clause)
    return laid_out(*(show(part, names, style, ARGUMENT_PRIORITY) for part in (head, *body)))


def laid_out(head: str, *goals: str) -> str:
    """On one line if it fits, and otherwise in lines that break between goals."""
    text = f"{head} :- {', '.join(goals)}" if goals else head
    if len(text) >= CLAUSE_WIDTH and goals:
        lines = [f"{head} :-", f"    {goals[0]}"]
        for goal in goals[1:]:
            if len(lines[-1]) + len(goal) < BODY_WIDTH:
                lines[-1] += f", {goal}"
            else:
                lines[-1:] = [f"{lines[-1]},", f"    {goal}"]
        text = "\n".join(lines)
    return text + ("." if text[-1].isalnum() or text[-1] in ")]}'!_" else " .")


class RulePrinter:
    """The rules of a tree share most of their tests, so the text of each is made only once."""

    def __init__(self, schema: Schema, style: Style = READABLE) -> None:
        self.style, self._writer = style, GoalWriter(schema)
        self._goals, self._head = cache(self._write_goals), cache(self._write_head)

    def clause(self, rule: Rule) -> str:
        return laid_out(self._head(rule.outcome, bool(rule.conditions)), *self.body(rule))

    def body(self, rule: Rule) -> list[str]:
        runs = groupby(rule.conditions, lambda condition: getattr(condition, "attribute", None))
        return [text for _, run in runs for text in self._goals(*run)]

    def _write_head(self, outcome: float, has_body: bool) -> str:
        schema, instance = self._writer.schema, self._writer.instance
        head = struct(predicate_name(schema), instance, schema.target.term_of(outcome))
        return show(head, {instance: "X" if has_body else "_"}, self.style, ARGUMENT_PRIORITY)

    def _write_goals(self, *conditions: Condition) -> list[str]:
        if isinstance(own := conditions[0], Goal):
            goals = own.goals
            names = name_variables(struct("all", *goals), own.names, ["X"])
            names = {v: "X_" if name == "X" else name for v, name in names.items()}
            names[own.instance] = "X"
        else:
            goals, names = condition_goals(self._writer, conditions), self._writer.names
        return [show(goal, names, self.style, ARGUMENT_PRIORITY) for goal in goals]


def decision_list_lines(model: DecisionList, most: int | None = None) -> Iterator[str]:
    yield f":- decision_list({show(struct('/', predicate_name(model.schema), 2))})."
    rules = model.rules[:most]
    texts = list(map(RulePrinter(model.schema).clause, rules))
    ends = [len(text) - text.rfind("\n") - 1 for text in texts]
    column = max((end for end in ends if end < CLAUSE_WIDTH), default=0)
    rare = rare_class(model.schema, model.rules)
    for rule, text, end in zip(rules, texts, ends, strict=True):
        comment = figures(model.schema, rule, rare)
        yield f"{text}{' ' * (column - end)}  % {comment}" if comment else text


def procedure_lines(database: Database, key: Indicator, style: Style = READABLE) -> Iterator[str]:
    clauses, name = list(database.procedure(key).clauses()), show(struct("/", *key), style=style)
    if database.is_tabled(key):
        yield f":- table({name})."
    if not clauses:
        yield f":- dynamic({name})."
    for clause in clauses:
        names = clause.origin.variable_names if isinstance(clause.origin, Sentence) else None
        yield clause_text(clause.term, names, style)
