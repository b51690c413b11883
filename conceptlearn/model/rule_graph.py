"""A decision list as boxes and arrows."""

from typing import TYPE_CHECKING

from conceptlearn.errors import plural
from conceptlearn.model.model import Model
from conceptlearn.model.plain import outcome_text, plain_condition
from conceptlearn.model.rules import Condition, Goal, Rule
from conceptlearn.model.shapes import Arrow, Box, Graph

if TYPE_CHECKING:
    from conceptlearn.model.decision_list import DecisionList


def rule_graph(model: DecisionList, most_leaves: int | None) -> Graph:
    """A tree if the rules came from one, and otherwise a chain."""
    leaves = {n: rule for n, rule in enumerate(model.rules, 1) if not rule.fallback}
    fits = not most_leaves or len(leaves) <= most_leaves
    return _shared_starts(model, leaves) if model.is_tree and fits else _chain(model, most_leaves)


def outcome_box(model: Model, rule: Rule, numbers: str) -> Box:
    """`numbers` names the rules that the box stands for."""
    answer = outcome_text(model.outcomes, rule.outcome)
    if not model.outcomes.is_coded:
        rows = plural(round(rule.support), "row") if rule.support else ""
        return Box(list(filter(None, [f"mean {answer}" if rows else answer, rows, numbers])), 0)
    counts = f"{round(rule.correct):,} of {round(rule.support):,}" if rule.counts else ""
    return Box(list(filter(None, [answer, counts, numbers])), int(rule.outcome) - 1)


def _subject(model: Model, condition: Condition) -> str:
    return "" if isinstance(condition, Goal) else model.schema.attributes[condition.attribute].name


def branch_label(model: Model, condition: Condition) -> str:
    text = plain_condition(model.schema, condition).removeprefix(_subject(model, condition))
    return text.strip().removeprefix("is ")


def _shared_starts(model: DecisionList, leaves: dict[int, Rule]) -> Graph:
    """The tree in which rules that start with the same conditions share a path."""
    graph = Graph([Box([])])
    reached: dict[tuple[Condition, ...], int] = {(): 0}
    steps: list[tuple[int, int, Condition]] = []
    for number, rule in leaves.items():
        for depth, condition in enumerate(rule.conditions, 1):
            start = rule.conditions[:depth]
            is_leaf = start == rule.conditions
            if is_leaf or start not in reached:
                box = outcome_box(model, rule, f"rule {number}") if is_leaf else Box([])
                reached[start] = graph.add(box)
                steps.append((reached[start[:-1]], reached[start], condition))
    for source, _, condition in steps:
        if (subject := _subject(model, condition)) not in graph.boxes[source].lines:
            graph.boxes[source].lines.append(subject)
    for source, target, condition in steps:
        is_mixed = len(graph.boxes[source].lines) > 1
        label = (
            plain_condition(model.schema, condition) if is_mixed else branch_label(model, condition)
        )
        graph.arrows.append(Arrow(source, target, label))
    return graph


def _chain(model: DecisionList, most: int | None) -> Graph:
    graph, last = Graph(), None
    for number, rule in enumerate(model.rules[:most], 1):
        if not rule.conditions:
            graph.add(outcome_box(model, rule, f"rule {number}"), last, "no")
            return graph
        tests = [plain_condition(model.schema, condition) for condition in rule.conditions]
        last = graph.add(Box(tests), last, "no")
        graph.add(outcome_box(model, rule, f"rule {number}"), last, "yes")
    if most and len(model.rules) > most:
        graph.add(Box([f"{len(model.rules) - most:,} more rules"]), last, "no")
    return graph
