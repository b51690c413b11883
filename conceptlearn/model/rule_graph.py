"""A decision list as boxes and arrows."""

from typing import TYPE_CHECKING

from conceptlearn.logic.printing import show
from conceptlearn.model.figures import figures
from conceptlearn.model.model import Model
from conceptlearn.model.rules import Condition, Goal, Rule
from conceptlearn.model.shapes import Arrow, Box, Graph
from conceptlearn.model.wording import condition_text

if TYPE_CHECKING:
    from conceptlearn.model.decision_list import DecisionList


def rule_graph(model: DecisionList, most_leaves: int | None) -> Graph:
    """A tree if the rules came from one, and otherwise a chain."""
    leaves = [rule for rule in model.rules if not rule.fallback]
    was_a_tree = 1 < len(leaves) < len(model.rules)
    fits = not most_leaves or len(leaves) <= most_leaves
    return _shared_starts(model, leaves) if was_a_tree and fits else _chain(model, most_leaves)


def outcome_box(model: Model, rule: Rule) -> Box:
    lines = [show(model.outcomes.term_of(rule.outcome)), figures(model.schema, rule)]
    return Box(list(filter(None, lines)), int(rule.outcome) - 1 if model.outcomes.is_coded else 0)


def _subject(model: Model, condition: Condition) -> str:
    if isinstance(condition, Goal):
        return ""
    return show(model.schema.attributes[condition.attribute].name)


def branch_label(model: Model, condition: Condition) -> str:
    text = condition_text(model.schema, condition).removeprefix(_subject(model, condition))
    return text.strip().removeprefix("= ").removeprefix("is ")


def _shared_starts(model: DecisionList, leaves: list[Rule]) -> Graph:
    """The tree in which rules that start with the same conditions share a path."""
    graph = Graph([Box([])])
    reached: dict[tuple[Condition, ...], int] = {(): 0}
    steps: list[tuple[int, int, Condition]] = []
    for rule in leaves:
        for depth, condition in enumerate(rule.conditions, 1):
            start = rule.conditions[:depth]
            is_leaf = start == rule.conditions
            if is_leaf or start not in reached:
                reached[start] = graph.add(outcome_box(model, rule) if is_leaf else Box([]))
                steps.append((reached[start[:-1]], reached[start], condition))
    for source, _, condition in steps:
        if (subject := _subject(model, condition)) not in graph.boxes[source].lines:
            graph.boxes[source].lines.append(subject)
    for source, target, condition in steps:
        is_mixed = len(graph.boxes[source].lines) > 1
        label = (
            condition_text(model.schema, condition) if is_mixed else branch_label(model, condition)
        )
        graph.arrows.append(Arrow(source, target, label))
    return graph


def _chain(model: DecisionList, most: int | None) -> Graph:
    graph, last = Graph(), None
    for rule in model.rules[:most]:
        if not rule.conditions:
            graph.add(outcome_box(model, rule), last, "no")
            return graph
        tests = [condition_text(model.schema, condition) for condition in rule.conditions]
        last = graph.add(Box(tests), last, "no")
        graph.add(outcome_box(model, rule), last, "yes")
    if most and len(model.rules) > most:
        graph.add(Box([f"{len(model.rules) - most:,} more rules"]), last, "no")
    return graph
