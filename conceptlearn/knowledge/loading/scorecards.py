"""Clauses for `points/3` as a scorecard, whether they were saved or written by hand."""

import math
from collections.abc import Sequence
from dataclasses import replace

from conceptlearn.errors import suggestion
from conceptlearn.knowledge.base import Knowledge
from conceptlearn.knowledge.loading.decision_lists import read_decision_list
from conceptlearn.knowledge.values import options_from
from conceptlearn.logic.printing import brief, plain_text
from conceptlearn.logic.syntax.source import Sentence
from conceptlearn.logic.terms import Term, arguments, make_clause, split_clause, struct
from conceptlearn.model.scorecard import Scorecard

MAX_POINTS = 10**9
_FORM = "scorecard(risk/2, [base([low-0, high-(-2)]), unit(0.5)])"


def read_scorecard(
    knowledge: Knowledge, directive: Sentence, clauses: Sequence[Sentence]
) -> Scorecard:
    options = options_from(arguments(arguments(directive.term)[0])[1])
    base, unit, costs = (
        options.pop("base", None),
        options.pop("unit", None),
        options.pop("costs", {}),
    )
    if options or base is None or not isinstance(unit, int | float) or not isinstance(costs, dict):
        raise directive.error(f"give a base, a unit and perhaps costs, as in {_FORM}.")
    classes = list(base) if isinstance(base, dict) else []
    points = [_points(sentence) for sentence in clauses]
    declared = knowledge.state.declarations
    if not classes and declared.target and declared.target not in declared.attributes:
        knowledge.database.add(struct("attribute", declared.target, "numeric"))
    rules = read_decision_list(knowledge, [_as_rule(sentence, classes) for sentence in clauses])
    target = rules.schema.target.extended(classes)
    if target.is_coded != bool(classes) or len(target.values) != len(classes):
        raise directive.error("give a base for each class, or one number for a numeric target.")
    bases = [base[label] for label in target.values] if isinstance(base, dict) else [base]
    weights = [costs.get(label, 1) for label in target.values] if costs else []
    numbers = [
        n for n in (*bases, *weights, unit) if isinstance(n, int | float) and math.isfinite(n)
    ]
    if len(numbers) <= len(bases) + len(weights) or min(weights, default=0) < 0:
        raise directive.error(f"the base, the unit and the costs are numbers, as in {_FORM}.")
    scored = [rule if classes else replace(rule, outcome=1) for rule in rules.rules]
    schema = replace(rules.schema, target=target)
    return Scorecard(schema, scored, points, numbers[: len(bases)], unit, weights)


def _points(sentence: Sentence) -> int:
    points = arguments(split_clause(sentence.term)[0])[2]
    if type(points) is not int or abs(points) > MAX_POINTS:
        raise sentence.error(
            f"points are a whole number, from -{MAX_POINTS:,} to {MAX_POINTS:,}.", points
        )
    return points


def _as_rule(sentence: Sentence, classes: list[Term]) -> Sentence:
    """The clause with its class, but without its points, as a decision list has it."""
    head, body = split_clause(sentence.term)
    instance, label, _ = arguments(head)
    if classes and label not in classes:
        advice = suggestion(plain_text(label), map(plain_text, classes))
        raise sentence.error(f"{brief(label)} has no base, so it is not a class.{advice}", label)
    return sentence._replace(
        term=make_clause(struct("points", instance, label if classes else 0), body)
    )
